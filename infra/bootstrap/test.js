// `npm test`, `npm run test:toolchains` and `npm run test:packaging`. Arguments after the suite's name go to jest.
import { spawnSync } from 'node:child_process';
import { BROWSER, DESKTOP, POOLER } from './catalogue.js';
import { checkout } from './checkout.js';
import { setUp } from './set-up.js';

const suites = {
  main: ['--testPathIgnorePatterns', '<rootDir>/tests/(toolchains|packaging|forge|browser)/', '/node_modules/'],
  toolchains: ['--roots', 'tests/toolchains'],
  forge: ['--roots', 'tests/forge'],
  browser: ['--roots', 'tests/browser'],
  packaging: ['--roots', 'tests/packaging'],
};

const programs = { main: [...BROWSER, ...POOLER], browser: [...BROWSER, ...DESKTOP] };

const [suite, ...args] = process.argv.slice(2);
await setUp({ more: programs[suite], forTests: true });

// The suite's options come last, because they take lists and would swallow a path that followed them.
const jest = spawnSync('npm', ['run', '--silent', 'jest', '--', ...args, ...suites[suite]], {
  cwd: checkout,
  stdio: 'inherit',
});
process.exitCode = jest.status ?? 1;
