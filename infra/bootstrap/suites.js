/** The folders of tests/ that `npm run test:NAME` runs. `npm test` runs every other spec. */
export const SUITE_FOLDERS = {
  line: ['line'],
  system: ['access', 'audit', 'cli', 'controls', 'evals', 'fleet', 'library', 'projects'],
  toolchains: ['toolchains'],
  forge: ['forge'],
  browser: ['browser'],
  packaging: ['packaging'],
};
