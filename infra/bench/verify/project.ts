import { edit, read, type Script, type Turn } from '@andon/scripted-model';
import { judged, planned, triaged, wrote } from '@andon/testing';
import { randomUUID } from 'node:crypto';
import { availableParallelism } from 'node:os';

// A project whose suite takes as long as it is told to, and a ticket that changes two hunks and adds a test to an old file.

export const SUITE_KINDS = ['waits', 'computes'] as const;
export type SuiteKind = (typeof SUITE_KINDS)[number];

const FILES = 8;
const TESTS_PER_FILE = 4;
export const TESTS = FILES * TESTS_PER_FILE;

const SOURCE = 'src/cart.js';
const TEST_FILE = 'test/part-0.test.js';

const CART = `exports.total = (items) => items.reduce((sum, item) => sum + item.price, 0);
${Array.from({ length: 10 }, (_, index) => `\nexports.fee${index} = ${index};\n`).join('')}
exports.count = (items) => items.reduce((sum, item) => sum + 1, 0);
`;

/** Test `number` writes that byte to the tally. */
const testOf = (number: number, quantity: number): string => `test('adds up cart ${number}', async () => {
  await work(${number});
  const items = [{ price: 3, quantity: ${quantity} }];
  assert.deepStrictEqual([total(items), count(items)], [${3 * quantity}, ${quantity}]);
});
`;

const HEADER = `const assert = require('node:assert');
const { test } = require('node:test');
const { count, total } = require('../src/cart');
const work = require('../work');
`;

/** Each call gives another commit. The suite that computes fills every core, so that nothing beside it is free. */
export function projectFiles(kind: SuiteKind, suiteMs: number, tallyPath: string): Record<string, string | null> {
  const filesAtOnce = kind === 'computes' ? Math.min(availableParallelism(), FILES) : 1;
  const testMs = (suiteMs * filesAtOnce) / TESTS;
  const work = {
    waits: `await new Promise((resolve) => setTimeout(resolve, ${testMs}));`,
    computes: `for (const start = process.cpuUsage(); process.cpuUsage(start).user < ${testMs * 1000}; )
    for (let round = 0; round < 1e5; round++) Math.random();`,
  };
  const testFiles = Array.from({ length: FILES }, (_, file): [string, string] => {
    const tests = Array.from({ length: TESTS_PER_FILE }, (_, index) => testOf(file * TESTS_PER_FILE + index, 1));
    return [`test/part-${file}.test.js`, [HEADER, ...tests].join('\n')];
  });
  const scripts = { test: `node --test --test-concurrency=${filesAtOnce}` };
  return {
    'package.json': JSON.stringify({ name: randomUUID(), private: true, scripts }),
    'andon.yaml': 'setup: []\nverify: [npm test]\n',
    'work.js': `module.exports = async (number) => {
  require('node:fs').writeFileSync(${JSON.stringify(tallyPath)}, Buffer.of(number));
  ${work[kind]}
};
`,
    [SOURCE]: CART,
    'test/one.test.js': null,
    ...Object.fromEntries(testFiles),
  };
}

const LAST_OLD_TEST = testOf(TESTS_PER_FILE - 1, 1);
const TURNS: Record<string, Turn[]> = {
  TRIAGE: [read(SOURCE), triaged()],
  SPEC: [read(TEST_FILE), planned([SOURCE, TEST_FILE])],
  IMPLEMENT: [
    edit(SOURCE, 'sum + item.price', 'sum + item.price * item.quantity'),
    edit(SOURCE, 'sum + 1', 'sum + item.quantity'),
    edit(TEST_FILE, LAST_OLD_TEST, `${LAST_OLD_TEST}\n${testOf(TESTS, 2)}`),
    wrote(),
  ],
  SECURITY: [judged('approved')],
  FOREMAN: [judged('accept')],
};

/** One after another: no two of these roles work side by side. */
export const MODEL_CALLS = Object.values(TURNS).flat().length;

export const scriptTaking = (delayMs: number): Script =>
  Object.fromEntries(
    Object.entries(TURNS).map(([role, turns]) => [role, [turns.map((turn) => ({ ...turn, delayMs }))]]),
  );
