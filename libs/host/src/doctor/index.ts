export { examine } from './examine';
export { gitUseOf, requireGit, requireMachine } from './findings';
export { preflight } from './preflight';
