// A small shop, and what the scripted agents do to it in the runs that the history is copied from.

const exportWith = (pages) => `const PAGE_SIZE = 50;

/** Every order of the store, as CSV. */
exports.exportOrders = (store) => {
  const pages = ${pages};
  const rows = ['id,total'];
  for (let page = 0; page < pages; page += 1) {
    rows.push(...store.page(page, PAGE_SIZE).map((order) => \`\${order.id},\${order.total}\`));
  }
  return rows.join('\\n');
};
`;

const testOf = (orders) => `const assert = require('node:assert');
const { exportOrders } = require('../src/export');

const orders = Array.from({ length: ${orders} }, (_, id) => ({ id, total: 10 }));
const store = { count: () => orders.length, page: (page, size) => orders.slice(page * size, (page + 1) * size) };
assert.equal(exportOrders(store).split('\\n').length - 1, ${orders});
`;

export const FILES = {
  'andon.yaml': 'setup: []\nverify: [node --test]\nprotectedPaths: [deploy/**]\n',
  'package.json': '{ "name": "shop", "private": true }\n',
  'src/export.js': exportWith('Math.floor(store.count() / PAGE_SIZE)'),
  'test/full-pages.test.js': testOf(100),
};

const [SOURCE, TEST] = ['src/export.js', 'test/last-page.test.js'];
const usage = { input_tokens: 9000, output_tokens: 1400, cache_read_input_tokens: 42_000 };
const call = (tool, input) => ({ tool, input, usage });
const answer = (fields) => ({ answer: fields, usage });
const read = call('read_file', { path: SOURCE });
const write = (path, content) => call('write_file', { path, content });
const built = (summary) => answer({ status: 'built', summary, files: [] });
const triaged = (verdict, summary) => [
  read,
  answer({ verdict, summary, evidence: [{ file: SOURCE, line: 5, note: 'The page count is rounded down.' }] }),
];
const judged = (verdict, summary, severity, note) => [
  read,
  answer({ verdict, summary, findings: note ? [{ file: SOURCE, line: 5, severity, note }] : [] }),
];
const planned = (files) => [
  answer({
    status: 'planned',
    summary: 'Count the last, partial page, and test it with 120 orders.',
    properties: ['Every order is exported once.'],
    steps: files.map((file) => ({ file, symbol: 'exportOrders', change: 'Count the last page.' })),
    files,
    userVisible: false,
    involvesAi: false,
    releaseNote: 'The export now holds every order.',
  }),
];
const MEND = [write(TEST, testOf(120)), write(SOURCE, exportWith('Math.ceil(store.count() / PAGE_SIZE)'))];

const STRAIGHT = {
  TRIAGE: [triaged('confirmed', 'Reproduced: 120 orders give 100 rows.')],
  SPEC: [planned([SOURCE, TEST])],
  IMPLEMENT: [[...MEND, built('Rounds the page count up.')]],
  SECURITY: [
    judged('approved', 'No new input or access.', 'low', 'The whole export is held in memory, as it was before.'),
  ],
  FOREMAN: [judged('accept', 'The diff does what the ticket asks, and its test fails without it.')],
};

const products = Array.from(
  { length: 4980 },
  (_, id) => `exports.p${id} = { name: 'Product ${id}', cents: ${id * 7} };\n`,
);

export const SCRIPTS = {
  retried: {
    ...STRAIGHT,
    IMPLEMENT: [
      [
        read,
        write('deploy/site.conf', 'timeout 600\n'),
        MEND[0],
        write(SOURCE, exportWith('Math.round(store.count() / PAGE_SIZE)')),
        built('Rounds the page count.'),
      ],
      [write(SOURCE, exportWith('store.count()')), built('Reads pages until none can be left.')],
      [write(SOURCE, exportWith('store.count() / PAGE_SIZE + 1')), built('Reads one page more.')],
      [MEND[1], call('run_command', { command: 'node --test' }), built('Rounds up, so 120 orders are 3 pages.')],
    ],
    SECURITY: [
      judged(
        'changes_requested',
        'One export can now flood the database.',
        'high',
        'This asks for one page per order: 40,000 queries for a large shop.',
      ),
      judged(
        'changes_requested',
        'It still reads past the end.',
        'medium',
        'With 100 orders this asks for a third page.',
      ),
      ...STRAIGHT.SECURITY,
    ],
  },
  asking: {
    TRIAGE: [
      triaged(
        'needs_information',
        'The export has no column for refunds. Should a refunded order be left out, or appear with a negative total?',
      ),
    ],
  },
  escalated: {
    ...STRAIGHT,
    FOREMAN: [
      judged(
        'needs_human',
        'The fix is right, but it changes totals that customers may have filed with their taxes.',
        'medium',
        'Exports of past months will now differ from those already sent.',
      ),
    ],
  },
  unreachable: { ...STRAIGHT, SECURITY: [[{ text: 'I cannot review this.' }]] },
  large: {
    ...STRAIGHT,
    SPEC: [planned([SOURCE, TEST, 'src/products.js'])],
    IMPLEMENT: [[...MEND, write('src/products.js', products.join('')), built('Lists every product.')]],
  },
};
