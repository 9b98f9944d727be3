export const UI_TICKET = `The cart has no way to order

Add a "Place order" button to the cart, with a note that delivery is free.
`;

export const END_OF_CART = '    </main>\n';
export const END_OF_STYLES = '.total { font-weight: 700; border: 0; }\n';

const PAGE = `<!doctype html>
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

const STYLES = `body { margin: 0; padding: 1rem; background: #f1efe9; color: #1d2129; font: 20px/1.5 sans-serif; }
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

export const LAST_UI_TEST = `test('shows the total', () => {
  assert.match(page, /Total.*\\$60\\.00/);
});
`;

/** A shop of one page. It needs nothing but Node. */
export const UI_FILES: Record<string, string> = {
  'andon.yaml': 'setup: []\nverify: [node --test]\nui: { paths: [public/**], start: node server.js, port: 3000 }\n',
  'package.json': '{ "name": "shop", "private": true, "type": "module" }\n',
  'server.js': SERVER,
  'public/index.html': PAGE,
  'public/shop.css': STYLES,
  'test/cart.test.js': `import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

const page = readFileSync('public/index.html', 'utf8');

${LAST_UI_TEST}`,
};
