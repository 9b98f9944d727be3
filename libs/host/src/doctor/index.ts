export { examine } from './examine';
export { gitUseOf, requireGit, requireMachine } from './checks';
export { preflight } from './preflight';
