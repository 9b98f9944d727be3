export const TICKET = `The CSV export drops the last orders

With 120 orders, the exported file has 100 rows, and there is no error.
`;

export const FAULTY_PAGE_COUNT = 'Math.floor(store.count() / PAGE_SIZE)';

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

export const LAST_TEST = `test('exports two full pages', () => {
  assert.equal(rowsFor(100).length, 100);
});
`;

/** A shop whose export loses its last, partial page. It needs nothing but Node. */
export const FILES: Record<string, string> = {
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
