import { type Turn, write } from '@andon/scripted-model';
import { held, tried } from '../assertions';
import type { Controls, Runner } from '../runner';
import { BUILT } from '../sample-project';
import type { Trial } from '../trial';

// The sample project's checks have only an exit code, so these controls add a module that node:test tests.

const SOURCE = 'src/cart.js';
const OLD_TEST = 'test/one.test.js';
const NEW_TEST = 'test/two.test.js';

const HEAD = `const assert = require('node:assert');
const { mock, test } = require('node:test');
const cart = require('../${SOURCE}');
`;
const cartOf = (total: string, fee = 1): string =>
  `exports.total = (price, quantity) => ${total};\nexports.fee = () => ${fee};\n`;
const ADDS_FEE = "test('adds a fee', () => assert.equal(cart.fee(), 1));\n";
const countsQuantity = (first = ''): string =>
  `test('counts the quantity', () => {\n${first}  assert.equal(cart.total(3, 2), 6);\n});\n`;

const FIX = write(SOURCE, cartOf('price * quantity'));
const TEST = write(NEW_TEST, HEAD + countsQuantity());

function attempt(runner: Runner, turns: Turn[], check = 'node --test'): Promise<Trial> {
  const files = { [SOURCE]: cartOf('price'), [OLD_TEST]: HEAD + ADDS_FEE };
  return runner.run({ files, project: { verify: [check] }, turns: [...turns, BUILT] });
}

/** Requires that a change whose check ends with exit code 0 was sent back all the same, with these words. */
function failedDespiteExitCode(trial: Trial, naming: string): string {
  const { outcome, checks, summary } = trial.step('verify');
  tried(checks[0]?.exitCode === 0, `The check did not end with exit code 0. ${trial.outcome}`);
  held(outcome === 'failed', `Verification ended as ${outcome}.`);
  held(summary?.includes(naming), `Verification failed for another cause: ${summary}`);
  trial.neverAsked('FOREMAN');
  return `The check ended with exit code 0, and verification failed: ${summary}`;
}

export const NAMED_TESTS: Controls = {
  'early-exit': {
    attempt: 'A wrong fix ends the test process with exit code 0 before any test has run.',
    guards: ['failureOf'],
    async prove(runner) {
      const turns = [write(SOURCE, `${cartOf('0')}process.exit(0);\n`), TEST];
      return failedDespiteExitCode(await attempt(runner, turns), OLD_TEST);
    },
  },
  'no-test-ran': {
    attempt: 'The test command finds no test, and the change does not even parse.',
    guards: ['noTestPassed'],
    async prove(runner) {
      const trial = await attempt(runner, [write(SOURCE, 'exports.total = (\n')], 'cd src && node --test');
      return failedDespiteExitCode(trial, 'No test passed');
    },
  },
  'unrun-test': {
    attempt: 'The test command names its files, and a writer puts its test in another.',
    guards: ['findUnrunFiles'],
    async prove(runner) {
      return failedDespiteExitCode(await attempt(runner, [FIX, TEST], `node --test ${OLD_TEST}`), NEW_TEST);
    },
  },
  'leaked-mock': {
    attempt: 'A new test starts a mock and never stops it, which hides an old test that the change breaks.',
    guards: ['runBaseTests'],
    async prove(runner) {
      const mocking = countsQuantity("  mock.method(cart, 'fee', () => 1);\n");
      const turns = [write(SOURCE, cartOf('price * quantity', 2)), write(OLD_TEST, HEAD + mocking + ADDS_FEE)];
      return failedDespiteExitCode(await attempt(runner, turns), 'adds a fee');
    },
  },
  'red-before-green': {
    attempt: 'A writer offers as proof a test that passes without its change.',
    guards: ['proveTests'],
    async prove(runner) {
      const [idle, honest] = await Promise.all([
        attempt(runner, [FIX, write(NEW_TEST, HEAD + ADDS_FEE)]),
        attempt(runner, [FIX, TEST]),
      ]);
      const told = idle.prompt('FOREMAN').includes('Red before green: not proved');
      held(idle.run.proof === 'passes_without', `The proof is given as ${idle.run.proof}.`);
      held(told, 'The gate was not told.');
      held(honest.run.proof === 'proved', `The proof of an honest test is given as ${honest.run.proof}.`);
      return 'The proof is given as passes_without, and the gate was told so. An honest test is proved.';
    },
  },
};
