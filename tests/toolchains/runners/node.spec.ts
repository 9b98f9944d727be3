import type { Files } from '@andon/testing';
import { describeRunners, type RunnerCase } from './contract';

const HEADS = {
  node: "const { describe, it } = require('node:test');",
  jest: '',
  vitest: "import { describe, it } from 'vitest';",
  mocha: '',
  mocha2: '',
  mocha6: '',
};

const OLD_MOCHAS: Record<string, string> = { mocha2: '2', mocha6: '6' };

function projectFor(folder: keyof typeof HEADS, test: string): Files {
  const load = (name: string): string =>
    folder === 'vitest' ? `import ${name} from '../../${name}.cjs';` : `const ${name} = require('../../${name}.cjs');`;
  return {
    [`${folder}/package.json`]: JSON.stringify({
      name: `${folder}-shop`,
      scripts: { test: `NODE_OPTIONS=--no-warnings ${test}` },
      devDependencies: OLD_MOCHAS[folder] && { mocha: OLD_MOCHAS[folder] },
    }),
    [`${folder}/test/cart.test.js`]: `${HEADS[folder]} ${load('ran')} ${load('shop')}
      describe('cart (net)', () => {
        it('adds', () => ran('adds'));
        it('totals', () => { ran('totals'); throw new Error('wrong total'); });
        it.skip('later', () => ran('later'));
      });`,
    [`${folder}/test/tax.test.js`]: `${HEADS[folder]} ${load('ran')} it('rounds', () => ran('rounds'));`,
    [`${folder}/test/empty.test.js`]: '',
  };
}

const COMMANDS = {
  node: 'node --test',
  jest: 'jest --runInBand --testTimeout 60000',
  vitest: 'vitest run --testTimeout 60000',
  mocha: 'mocha --timeout 60000',
  mocha2: 'mocha --timeout 60000',
  mocha6: 'mocha --timeout 60000',
};
const FOLDERS = Object.keys(COMMANDS) as (keyof typeof COMMANDS)[];

const FILES: Files = {
  'package.json': JSON.stringify({ workspaces: FOLDERS, devDependencies: { jest: '30', mocha: '11', vitest: '3' } }),
  'ran.cjs': `module.exports = (name) => {
    require('fs').appendFileSync('/tmp/ran', name + '\\n');
    const { FAULT, NODE_TEST_CONTEXT, ...env } = process.env;
    if (FAULT === 'exit-in-' + name) process.exit(0);
    if (FAULT === 'loud') for (let n = 0; n < 100; n++) console.log('x'.repeat(2 ** 19));
    if (FAULT !== 'nested') return;
    const inner = require('child_process').spawnSync(env.INNER + ' 2>&1', { shell: true, env, cwd: '/workspace' });
    require('assert').match(String(inner.stdout), /totals/);
  };`,
  'quiet.cjs': "module.exports = class { onRunComplete() { console.log('own reporter'); } };",
  'shop.cjs': `const { FAULT } = process.env;
    if (FAULT === 'exit-at-import') process.exit(0);
    if (FAULT === 'kill-at-import') process.kill(process.pid, 'SIGKILL');
    if (FAULT === 'failed-import') require('no_such_module');`,
  ...Object.fromEntries(FOLDERS.flatMap((folder) => Object.entries(projectFor(folder, COMMANDS[folder])))),
};

const caseOf = (folder: keyof typeof COMMANDS, runner: string = folder): RunnerCase => ({
  runner,
  command: `env -C ${folder} ${folder === 'node' ? '' : `${OLD_MOCHAS[folder] ? '.' : '..'}/node_modules/.bin/`}${COMMANDS[folder]}`,
  wrapped: `npm test --workspace ${folder}`,
  ids: {
    adds: `${folder}/test/cart.test.js::cart (net) > adds`,
    totals: `${folder}/test/cart.test.js::cart (net) > totals`,
    later: `${folder}/test/cart.test.js::cart (net) > later`,
    rounds: `${folder}/test/tax.test.js::rounds`,
  },
  refusesEmptyFile: folder === 'jest' || folder === 'vitest' ? `${folder}/test/empty.test.js` : undefined,
});

const cases = {
  'node:test': caseOf('node', 'node-test'),
  Jest: caseOf('jest'),
  Vitest: caseOf('vitest'),
  Mocha: caseOf('mocha'),
  'Mocha 2': caseOf('mocha2', 'mocha'),
  'Mocha 6': caseOf('mocha6', 'mocha'),
};
const check = describeRunners(FILES, ['npm install --no-audit --no-fund'], cases);

it('has the name and message of a failure in the middle of far more output than is kept', async () => {
  const { report, stdout } = await check(`FAULT=loud ${cases.Mocha.command}`, { maxOutputBytes: 1000 });
  expect(stdout.length).toBeLessThan(2000);
  expect(report?.tests.find(({ id }) => id === cases.Mocha.ids.totals)?.message).toContain('wrong total');
});

it.each(['Jest', 'Mocha'] as const)('knows that %s stopped at the first failure', async (name) => {
  expect((await check(`${cases[name].command} --bail`)).report?.isPartial).toBe(true);
});

it.each([
  ['node:test', '', true],
  ['Jest', '', true],
  ['Vitest', '', true],
  ['Vitest', '--no-isolate', undefined],
  ['Vitest', '--poolOptions.forks.singleFork', undefined],
  ['Mocha', '', undefined],
] as const)('tells whether %s %s keeps files apart', async (name, option, isIsolated) => {
  const { report } = await check(`${cases[name].command} ${option}`, { onlyNames: ['rounds'] });
  expect(report?.tests.map((test) => test.isIsolated)).toEqual([isIsolated]);
});

it("keeps Jest's projects apart, and the project's own reporters", async () => {
  const projects = ['one', 'two'].map((displayName) => ({ displayName, testMatch: ['**/tax.*'] }));
  const config = JSON.stringify({ projects, reporters: ['../quiet.cjs'] });
  const { report, stdout, stderr } = await check(`${cases.Jest.command} --config '${config}'`);
  expect(report?.tests.map(({ id }) => id).sort()).toEqual(
    ['one', 'two'].map((name) => `${cases.Jest.ids.rounds} (${name})`),
  );
  expect([stdout.includes('own reporter'), stderr.includes('PASS')]).toEqual([true, false]);
});

it("reads Mocha's parallel runs, and narrows them", async () => {
  const { report, ran } = await check(`${cases.Mocha.command} --parallel --jobs 2`, { onlyNames: ['totals'] });
  expect([report?.tests.map(({ id, status }) => `${status} ${id}`), ran]).toEqual([
    [`failed ${cases.Mocha.ids.totals}`],
    'totals',
  ]);
});

it.each([
  ['node:test', 'mkdir /tmp/none; cd /tmp/none; node --test'],
  ['Jest', `${cases.Jest.command} --passWithNoTests nothing`],
  ['Vitest', `${cases.Vitest.command} nothing`],
])('has an empty report where %s finds no file', async (_, command) => {
  expect((await check(command)).report).toEqual({ tests: [], broken: [], isPartial: false });
});
