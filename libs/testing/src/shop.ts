import type { Script, Turn } from '@andon/scripted-model';

// A small project with one fault, and the turns of agents that fix it.

export const TICKET = 'The cart total ignores quantities: two pens at 3 cost 3.';

export const totalWith = (line: string) =>
  `exports.total = (items) => items.reduce((sum, item) => sum + ${line}, 0);\n`;

export const totalTest = (name: string, items: string, expected: number) => `const assert = require('node:assert');
const { test } = require('node:test');
const { total } = require('../src/cart');

test('${name}', () => {
  assert.strictEqual(total(${items}), ${expected});
});
`;

export const SHOP: Record<string, string> = {
  'package.json': '{ "name": "shop", "private": true, "scripts": { "test": "node --test" } }\n',
  'andon.yaml': 'setup: []\nverify: [node --test]\nprotectedPaths: [deploy/**]\n',
  'deploy/site.conf': 'port 80\nhost shop\n',
  'src/cart.js': totalWith('item.price'),
  'test/one.test.js': totalTest('adds one item', '[{ price: 3, quantity: 1 }]', 3),
};

export const call = (tool: string, input: object): Turn => ({ tool, input });
export const write = (path: string, content: string) => call('write_file', { path, content });
export const shell = (command: string) => call('run_command', { command });

export const triaged = (verdict = 'confirmed', summary = 'The total leaves out the quantity.'): Turn => ({
  answer: { verdict, summary, evidence: [{ file: 'src/cart.js', line: 1, note: 'Only the price is added.' }] },
});

export const CART_FILES = ['src/cart.js', 'test/quantity.test.js'];

export const planned = (files = CART_FILES, more: object = {}): Turn => ({
  answer: {
    status: 'planned',
    summary: 'Multiply each price by its quantity.',
    properties: ['Two pens at 3 cost 6.'],
    steps: files.map((file) => ({ file, symbol: 'total', change: 'Count the quantity.' })),
    files,
    userVisible: false,
    involvesAi: false,
    releaseNote: 'Your cart now counts every item.',
    ...more,
  },
});

export const wrote = (status = 'built', summary = 'The total now counts quantities.', files: string[] = []): Turn => ({
  answer: { status, summary, files },
});

export const judged = (verdict: string, note?: string): Turn => ({
  answer: {
    verdict,
    summary: `My verdict is ${verdict}.`,
    findings: note ? [{ file: 'src/cart.js', line: 1, severity: 'high', note }] : [],
  },
});

export const QUANTITY_TEST = write(
  'test/quantity.test.js',
  totalTest('counts quantities', '[{ price: 3, quantity: 2 }]', 6),
);

/** The right change. Different `variant`s give different trees, as a second attempt must. */
export const fixTotal = (variant = '') => [
  write('src/cart.js', totalWith('item.price * item.quantity') + variant),
  QUANTITY_TEST,
];

/** A change that fails its own test. */
export const breakTotal = (by = 1) => [
  write('src/cart.js', totalWith(`item.price * item.quantity + ${by}`)),
  QUANTITY_TEST,
];

export const GOOD_SCRIPT: Script = {
  TRIAGE: [[triaged()]],
  SPEC: [[planned()]],
  IMPLEMENT: [[...fixTotal(), wrote()]],
  SECURITY: [[judged('approved')]],
  UX: [[judged('approved')]],
  FOREMAN: [[judged('accept')]],
};
