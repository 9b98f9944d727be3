import { call, confirmed, edit, judged, plan, read, shell, wrote } from '@andon/scripted-model';
import type { Example } from './example';

const TICKET = `The CSV export drops the last orders

With 120 orders, the exported file has 100 rows, and there is no error.
`;

const FAULTY_PAGE_COUNT = 'Math.floor(store.count() / PAGE_SIZE)';

const EXPORT = `const PAGE_SIZE = 50;

/** Every order as CSV. The store gives them a page at a time. */
export function exportOrders(store) {
  const pages = ${FAULTY_PAGE_COUNT};
  const rows = ['id,total'];
  for (let page = 0; page < pages; page += 1) {
    for (const order of store.page(page, PAGE_SIZE)) rows.push(\`\${order.id},\${order.total}\`);
  }
  return rows.join('\\n');
}
`;

const LAST_TEST = `test('exports two full pages', () => {
  assert.equal(rowsFor(100).length, 100);
});
`;

/** A shop whose export loses its last, partial page. It needs nothing but Node. */
const FILES: Record<string, string> = {
  'andon.yaml': 'setup: []\nverify: [node --test]\n',
  'package.json': '{ "name": "shop", "private": true, "type": "module" }\n',
  'src/export.js': EXPORT,
  'src/store.js': `export function storeOf(orders) {
  return {
    count: () => orders.length,
    page(number, size) {
      if (number * size >= orders.length) throw new RangeError(\`There is no page \${number}\`);
      return orders.slice(number * size, (number + 1) * size);
    },
  };
}
`,
  'test/export.test.js': `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { exportOrders } from '../src/export.js';
import { storeOf } from '../src/store.js';

function rowsFor(count) {
  const orders = Array.from({ length: count }, (_, index) => ({ id: index + 1, total: 10 }));
  return exportOrders(storeOf(orders)).split('\\n').slice(1);
}

${LAST_TEST}`,
};

const SOURCE = 'src/export.js';
const TEST = 'test/export.test.js';
const HASTY_PAGE_COUNT = `${FAULTY_PAGE_COUNT} + 1`;

const NEW_TEST = `test('exports a last page that is not full', () => {
  assert.equal(rowsFor(120).at(-1), '120,10');
});
`;

const REPRODUCTION = `node --input-type=module -e "
import { exportOrders } from './src/export.js';
import { storeOf } from './src/store.js';
console.log(exportOrders(storeOf(Array(120).fill({}))).split('\\n').length - 1, 'rows');"`;

const PLAN = plan({
  summary: 'Count the partial page, and test it.',
  properties: ['Every order is exported once, whatever their number.'],
  steps: [
    { file: SOURCE, symbol: 'exportOrders', change: 'Count a last page that is not full.' },
    { file: TEST, symbol: 'test', change: 'Export 120 orders.' },
  ],
  releaseNote: 'The CSV export now holds all of your orders.',
});
const EVIDENCE = { file: SOURCE, line: 5, note: 'The page count is rounded down.' };

/** The first fix breaks a test that already exists, so that the demo shows a retry. */
export const CSV_EXAMPLE: Example = {
  ticket: TICKET,
  files: FILES,
  retryCause: 'the first fix broke a test and was sent back',
  script: {
    TRIAGE: [
      [
        call('search', { pattern: 'PAGE_SIZE' }),
        shell(REPRODUCTION),
        confirmed('Reproduced: 120 orders give 100 rows.', EVIDENCE),
      ],
    ],
    SPEC: [[read(SOURCE), PLAN]],
    IMPLEMENT: [
      [
        edit(TEST, LAST_TEST, `${LAST_TEST}\n${NEW_TEST}`),
        edit(SOURCE, FAULTY_PAGE_COUNT, HASTY_PAGE_COUNT),
        wrote('Added a page for the remainder.', [SOURCE, TEST]),
      ],
      [
        read('src/store.js'),
        edit(SOURCE, HASTY_PAGE_COUNT, 'Math.ceil(store.count() / PAGE_SIZE)'),
        shell('node --test'),
        wrote('Rounds up, so 100 orders are 2 pages.', [SOURCE, TEST]),
      ],
    ],
    SECURITY: [[read(SOURCE), judged('approved', 'No new input or access.')]],
    FOREMAN: [[judged('accept', 'The diff does what the ticket asks.')]],
  },
};
