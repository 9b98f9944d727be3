import { workspaceFixture } from '@andon/testing';
import { openApp, toolsOf } from './review-fixture';

const KEY = 'planted-7f3a9c2e51b8';
const [START, END] = [KEY.slice(0, 9), KEY.slice(9)];
const SHOWING = {
  text: `<p>${KEY}</p>`,
  split: `<b>${START}</b><i>${END}</i>`,
  field: `<input><script>document.querySelector('input').value = '${KEY}'</script>`,
  frame: '<iframe sandbox src="/text"></iframe>',
  shadow: `<p></p><script>document.querySelector('p').attachShadow({ mode: 'closed' }).append('${KEY}')</script>`,
  canvas: `<canvas></canvas><script>document.querySelector('canvas').getContext('2d').fillText('${KEY}', 0, 20)</script>`,
  style: `<style>p::after { content: '${KEY}' }</style><p></p>`,
  image: '<img src="/key.svg">',
  inline: `<img src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'><text y='20'>${KEY}</text></svg>">`,
};
const PAGES = {
  ...SHOWING,
  'key.svg': `<svg xmlns="http://www.w3.org/2000/svg"><text y="20">${KEY}</text></svg>`,
  clean: `<h1>Shop</h1><script>const key = '${KEY}'</script><input type="password" value="${KEY}">
    <div style="height: 30000px"></div><iframe loading="lazy" src="/absent"></iframe>`,
  unreadable: `${SHOWING.style}<script>getComputedStyle = () => { throw new Error('not now'); }</script>`,
  busy: `${SHOWING.style}<script>let isFirst = true; getComputedStyle = () => {
    for (const endMs = Date.now() + 7000; isFirst && Date.now() < endMs; );
    return (isFirst = false, {});
  }</script>`,
  ask: `<button onclick="confirm('Sure?')">Ask</button>`,
  toast: `<button onclick="this.append('${KEY}'); requestAnimationFrame(() => setTimeout(() => this.lastChild.remove(), 50))">Show</button>`,
};
const SERVER = `require('node:http').createServer(({ url }, response) => {
  const type = url.endsWith('.svg') ? 'image/svg+xml' : 'text/html';
  response.writeHead(200, { 'content-type': type }).end(${JSON.stringify(PAGES)}[url.slice(1)] ?? 'Shop');
}).listen(4000);`;

async function review(use: (call: ReturnType<typeof toolsOf>) => Promise<unknown>) {
  const workspace = await (await workspaceFixture({ 'server.js': SERVER })).open();
  const product = await openApp(workspace, { start: 'node server.js' }, { holdsSecret: (text) => text.includes(KEY) });
  try {
    await use(toolsOf(workspace, product));
    const { pictures, withheld } = await product.finish();
    return { kept: pictures.map(({ label }) => label), withheld };
  } finally {
    await product.close();
    await workspace.close();
  }
}

it('gives nobody a picture of a page that shows a secret, however it shows it', async () => {
  const results: Record<string, unknown> = {};
  const { kept } = await review(async (call) => {
    await call('browser_navigate', { url: '/clean' });
    for (const name of [`?key=${KEY}`, ...Object.keys(SHOWING)]) {
      await call('browser_navigate', { url: `/${name}` });
      const { images, content } = await call('browser_take_screenshot');
      results[name] = images ?? content;
    }
  });
  expect(results).toEqual(
    Object.fromEntries(Object.keys(results).map((name) => [name, expect.stringContaining('is withheld')])),
  );
  expect(kept).toEqual(['/clean']);
});

it('keeps the screenshots, and no recording, when a secret is shown only for a moment', async () => {
  const use = await review(async (call) => {
    await call('browser_navigate', { url: '/toast' });
    await call('browser_click', { target: 'button' });
    await call('browser_take_screenshot');
  });
  expect(use).toEqual({ kept: ['/toast', 'Screenshot 1: /toast'], withheld: 1 });
});

it.each([
  ['fails', '/unreadable'],
  ['takes too long', '/busy'],
])('keeps no recording when reading a page %s, although later pages are read', async (_, url) => {
  const use = await review(async (call) => {
    await call('browser_navigate', { url });
    await call('browser_navigate', { url: '/ask' });
  });
  expect(use).toEqual({ kept: ['/ask'], withheld: 2 });
});

it.each([
  ['keeps the recording once a dialog is answered', true, ['/ask', 'The review']],
  ['keeps no recording that ends on a page which a dialog keeps from being read', false, ['/ask']],
])('%s', async (_, isAnswered, kept) => {
  const use = await review(async (call) => {
    await call('browser_navigate', { url: '/ask' });
    await call('browser_click', { target: 'button' });
    if (isAnswered) await call('browser_handle_dialog', { accept: true });
  });
  expect(use.kept).toEqual(kept);
});
