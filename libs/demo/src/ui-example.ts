import { call, confirmed, edit, judged, plan, read, wrote } from '@andon/scripted-model';
import type { Example } from './example';

const TICKET = `The cart has no way to order

Add a "Place order" button to the cart, with a note that delivery is free.
`;

const END_OF_CART = '    </main>\n';
const END_OF_STYLES = '.total { font-weight: 700; border: 0; }\n';

const HTML = `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8" />
    <meta name="viewport" content="width=device-width, initial-scale=1" />
    <title>Your cart</title>
    <link rel="stylesheet" href="/shop.css" />
  </head>
  <body>
    <main>
      <h1>Your cart</h1>
      <p class="line"><span>2 fountain pens</span><span>$48.00</span></p>
      <p class="line"><span>1 notebook</span><span>$12.00</span></p>
      <p class="line total"><span>Total</span><span>$60.00</span></p>
${END_OF_CART}  </body>
</html>
`;

const CSS = `body { margin: 0; padding: 1rem; background: #f1efe9; color: #1d2129; font: 20px/1.5 sans-serif; }
main { max-width: 30rem; margin: 4rem auto; padding: 1rem 2rem 2rem; background: #fff; border-radius: 12px; }
.line { display: flex; justify-content: space-between; margin: 0; padding: 0.75rem 0; border-bottom: 1px solid #ddd; }
${END_OF_STYLES}`;

const SERVER = `import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';

const FILES = { '/': ['public/index.html', 'text/html'], '/shop.css': ['public/shop.css', 'text/css'] };

createServer(({ url }, response) => {
  const [file, type] = FILES[url] ?? [];
  if (file) response.writeHead(200, { 'content-type': type }).end(readFileSync(file));
  else response.writeHead(404).end();
}).listen(3000, () => console.log('The shop is at http://localhost:3000'));
`;

const LAST_TEST = `test('shows the total', () => {
  assert.match(page, /Total.*\\$60\\.00/);
});
`;

/** A shop of one page. It needs nothing but Node. */
const FILES: Record<string, string> = {
  'andon.yaml': 'setup: []\nverify: [node --test]\nui: { paths: [public/**], start: node server.js, port: 3000 }\n',
  'package.json': '{ "name": "shop", "private": true, "type": "module" }\n',
  'server.js': SERVER,
  'public/index.html': HTML,
  'public/shop.css': CSS,
  'test/cart.test.js': `import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

const page = readFileSync('public/index.html', 'utf8');

${LAST_TEST}`,
};

const [PAGE, STYLES, TEST] = ['public/index.html', 'public/shop.css', 'test/cart.test.js'];
const CHANGED = [PAGE, STYLES, TEST];

const ORDER = `      <div class="order">
        <button onclick="document.querySelector('output').value = 'Thank you. Your order is placed.'">Place order</button>
        <span class="note">Delivery is free</span>
      </div>
      <output></output>
`;

/** Stretches the note's box over the whole row, button included. */
const COVERING = 'position: absolute; inset: 0; text-align: right; line-height: 3rem;';

const ORDER_STYLES = `.order { position: relative; display: flex; justify-content: space-between; align-items: center; margin: 1rem 0; }
.order button { height: 3rem; padding: 0 1.5rem; border: 0; border-radius: 8px; background: #14532d; color: #fff; font: inherit; }
.note { color: #14532d; ${COVERING} }
`;

const NEW_TEST = `test('has a button to order with', () => {
  assert.match(page, /<button.*>Place order<\\/button>/);
});
`;

const PLAN = plan({
  summary: 'Add the button and the note below the total.',
  properties: ['A click on "Place order" confirms the order.'],
  steps: [
    { file: PAGE, symbol: 'main', change: 'Add the button, the note and a confirmation.' },
    { file: STYLES, symbol: '.order', change: 'Put the note beside the button.' },
    { file: TEST, symbol: 'test', change: 'Find the button.' },
  ],
  userVisible: true,
  releaseNote: 'You can now order from your cart.',
});

const REJECTION = judged(
  'changes_requested',
  '"Place order" cannot be clicked: the note about delivery lies over it.',
  {
    file: STYLES,
    line: 7,
    severity: 'high',
    note: 'The box of .note covers the button. Leave it in the flow.',
  },
);

export const UI_EXAMPLE: Example = {
  ticket: TICKET,
  files: FILES,
  retryCause: 'the first passed its tests, but its button could not be clicked',
  needsBrowser: true,
  script: {
    TRIAGE: [
      [
        read(PAGE),
        confirmed('The cart ends at its total.', { file: PAGE, line: 14, note: 'Nothing follows the total.' }),
      ],
    ],
    SPEC: [[PLAN]],
    IMPLEMENT: [
      [
        edit(TEST, LAST_TEST, `${LAST_TEST}\n${NEW_TEST}`),
        edit(PAGE, END_OF_CART, ORDER + END_OF_CART),
        edit(STYLES, END_OF_STYLES, END_OF_STYLES + ORDER_STYLES),
        wrote('Added the button and the note.', CHANGED),
      ],
      [edit(STYLES, ` ${COVERING}`, ''), wrote('The note now sits beside the button.', CHANGED)],
    ],
    SECURITY: [[judged('approved', 'No new input or access.')]],
    // One script serves both attempts. Which verdict it gives depends on the real click.
    UX: [
      [
        call('browser_navigate', { url: 'http://localhost:3000/' }),
        call('browser_click', { element: 'Place order', target: 'button' }),
        call('browser_take_screenshot'),
        { ...judged('approved', 'I clicked "Place order", and it worked.'), onError: REJECTION },
      ],
    ],
    FOREMAN: [[judged('accept', 'The diff does what the ticket asks.')]],
  },
};
