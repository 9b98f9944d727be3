// `npm test` and the further suites. Arguments after the suite's name go to jest.
import { spawnSync } from 'node:child_process';
import { BROWSER, DESKTOP, POOLER } from './catalogue.js';
import { checkout } from './checkout.js';
import { setUp } from './set-up.js';
import { SUITE_FOLDERS } from './suites.js';

const programs = {
  main: [...BROWSER, ...POOLER],
  system: [...BROWSER, ...POOLER],
  browser: [...BROWSER, ...DESKTOP],
  slow: [...BROWSER, ...POOLER, ...DESKTOP],
};
const apart = Object.values(SUITE_FOLDERS).flat();
// Packaging installs and builds Andon several times, which CI has no time for.
const folders = { ...SUITE_FOLDERS, slow: apart.filter((folder) => folder !== 'packaging') };

const [suite, ...args] = process.argv.slice(2);
await setUp({ more: programs[suite], forTests: true });

const options = folders[suite]
  ? ['--roots', ...folders[suite].map((folder) => `tests/${folder}`)]
  : ['--testPathIgnorePatterns', `<rootDir>/tests/(${apart.join('|')})/`, '/node_modules/'];

// The suite's options come last, because they take lists and would swallow a path that followed them.
const jest = spawnSync('npm', ['run', '--silent', 'jest', '--', ...args, ...options], {
  cwd: checkout,
  stdio: 'inherit',
});
process.exitCode = jest.status ?? 1;
