import { AppFailure, ProductFault, type WebProduct } from '@andon/browser';
import { isEnvFile, workspaceFixture } from '@andon/testing';
import type { Workspace } from '@andon/workspace';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { descendants, openApp, toolsOf } from './review-fixture';

const page = (body: string) => `<!doctype html><html lang="en"><title>Shop</title><main><h1>Shop</h1>${body}</main>`;
const PAGES = {
  '/': page(`<label>Name <input></label><p role="status"></p>
    <button onclick="document.querySelector('p').append('Hello ' + document.querySelector('input').value)">Greet</button>
    <script>document.querySelector('h1').append(navigator.onLine ? ' online' : ' offline')</script>`),
  '/faults': page('<img src="/gone.png"><script>console.error("no cart"); missing()</script>'),
  '/dialog': page('<script>document.write(confirm("Sure?") ? "Agreed" : "Declined")</script>'),
  '/slow': page('<img alt="Late" src="/never">'),
  '/tall': page('<div style="height: 9000px"></div>'),
  '/spin': page('<button onclick="for (;;);">Spin</button>'),
};
const SERVER = `const pages = ${JSON.stringify(PAGES)};
require('node:http').createServer(({ url }, response) => {
  const { pathname, searchParams } = new URL(url, 'http://localhost');
  console.log('GET', url);
  if (pathname === '/never') return;
  if (pathname === '/crash') throw new Error('the cart is corrupt');
  const made = { '/name': process.argv[2] + ' ' + process.env.GREETING, '/embed': '<img src="' + searchParams.get('url') + '">' };
  const body = pages[pathname] ?? made[pathname];
  response.writeHead(body ? 200 : 404, { 'content-type': 'text/html' }).end(body ?? 'Not found');
}).listen(4000, '127.0.0.1');`;

let fixture: Awaited<ReturnType<typeof workspaceFixture>>;
const opened: { close(): Promise<void> }[] = [];

beforeAll(async () => {
  // NODE_OPTIONS is the app's, and would end any other Node that took it.
  const env = { GREETING: 'a=b', NODE_OPTIONS: '--require ./only-app.js' };
  const onlyApp = 'if (!/server|^$/.test(process.argv[1] ?? "")) process.exit(9);';
  fixture = await workspaceFixture({ 'server.js': SERVER, 'only-app.js': onlyApp, '.env': 'KEY=planted' }, { env });
});
afterAll(() => Promise.all(opened.map((one) => one.close())));

async function open(app: Parameters<typeof openApp>[1], options?: Parameters<typeof openApp>[2]) {
  const workspace: Workspace = await fixture.open({ hide: isEnvFile });
  opened.push(workspace);
  const product = await openApp(workspace, app, options);
  return { product, call: toolsOf(workspace, product) };
}

describe('a browser beside an app', () => {
  let product: WebProduct, call: ReturnType<typeof toolsOf>, other: Awaited<ReturnType<typeof open>>;
  beforeAll(async () => {
    [{ product, call }, other] = await Promise.all([
      open({ start: 'node server.js first' }),
      open({ start: 'node server.js second', port: 4000 }, { answerMs: 12_000 }),
    ]);
  });

  it('has opened nothing while the agent has seen no page of the app', async () => {
    for (const name of ['browser_snapshot', 'browser_take_screenshot', 'read_app_log']) await call(name);
    expect((await call('browser_navigate', { url: '/absent' })).content).toContain('404');
    expect(await product.finish()).toMatchObject({ opened: 0, crashLog: undefined });
  });

  it('keeps two reviews on one port apart, and gives each app the variables of the project', async () => {
    const input = { url: 'http://localhost:4000/name' };
    const replies = await Promise.all([call('browser_navigate', input), other.call('browser_navigate', input)]);
    expect(replies.map(({ content }) => /\w+ a=b/.exec(content)?.[0])).toEqual(['first a=b', 'second a=b']);
  });

  it('reads, types, clicks, resizes and shows a screenshot', async () => {
    const { content } = await call('browser_navigate', { url: 'localhost:4000' });
    expect(content).toMatch(/No violations[^]*heading "Shop online"/);
    await call('browser_type', { target: /textbox "Name" \[ref=(\w+)/.exec(content)?.[1], text: 'Ada' });
    expect((await call('browser_click', { target: 'button' })).content).toContain('Hello Ada');
    await call('browser_resize', { width: 390, height: 700 });
    const { images } = await call('browser_take_screenshot', { filename: '/workspace/server.js', type: 'jpeg' });
    const png = Buffer.from(images?.[0]?.base64 ?? '', 'base64');
    expect([png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual([390, 700]);
  });

  it('scales a long page down to what a model accepts', async () => {
    await call('browser_navigate', { url: '/tall' });
    const { images } = await call('browser_take_screenshot', { fullPage: true });
    expect(Buffer.from(images?.[0]?.base64 ?? '', 'base64').readUInt32BE(20)).toBeLessThanOrEqual(2000);
  });

  it('reports console errors, failed requests and axe results without being asked', async () => {
    const { content } = await call('browser_navigate', { url: '/faults' });
    for (const part of [
      'Console error: no cart',
      'missing is not defined',
      '/gone.png gave 404',
      'image-alt (critical)',
    ])
      expect(content).toContain(part);
    expect((await call('browser_console_messages', { level: 'error' })).content).toContain('no cart');
    expect((await call('browser_check_accessibility')).content).toContain('image-alt');
    expect((await call('read_app_log')).content).toContain('GET /gone.png');
  });

  it('tells the agent of a blocking dialog, and goes on once it is answered', async () => {
    expect((await call('browser_navigate', { url: '/dialog' })).content).toMatch(/"confirm" dialog.*Sure\?/);
    expect(await call('browser_take_screenshot')).toMatchObject({ isError: true });
    await call('browser_handle_dialog', { accept: true });
    expect((await call('browser_snapshot')).content).toContain('Agreed');
  });

  it('goes on after a page that never comes, and shows one that never finishes loading', async () => {
    const [never, slow] = await Promise.all([
      other.call('browser_navigate', { url: '/never' }),
      call('browser_navigate', { url: '/slow' }),
    ]);
    expect(never).toMatchObject({ isError: true, content: expect.stringContaining('gave no answer in 3 seconds') });
    expect((await other.call('browser_snapshot')).content).toContain('second');
    expect(slow).toMatchObject({ isError: false, content: expect.stringContaining('img "Late"') });
  });

  it('reaches no file, and no server of the host', async () => {
    let requests = 0;
    const server = createServer((_, response) => response.end(String(++requests)));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const outside = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
    try {
      expect((await call('browser_navigate', { url: outside })).content).toContain('ERR_CONNECTION_REFUSED');
      expect((await call('browser_navigate', { url: `/embed?url=${outside}` })).content).toContain(`GET ${outside}`);
      expect([requests, await (await fetch(outside)).text()]).toEqual([0, '1']);
    } finally {
      server.close().closeAllConnections();
    }
    const refused = { isError: true, content: expect.stringMatching(/^Refused/) };
    for (const url of ['file:///workspace/.env', 'view-source:file:///workspace/server.js', 'data:text/html,Hi']) {
      expect(await call('browser_navigate', { url })).toMatchObject(refused);
      expect(await call('browser_tabs', { action: 'new', url })).toMatchObject(refused);
    }
    expect(await call('browser_evaluate', { function: '() => 1' })).toMatchObject(refused);
  });

  it('keeps the pages and a recording, and the log of an app that has crashed', async () => {
    await call('browser_navigate', { url: '/crash' });
    const { opened: pages, pictures, crashLog } = await product.finish();
    expect([pages > 3, crashLog]).toEqual([true, expect.stringContaining('the cart is corrupt')]);
    expect(pictures.map(({ label }) => label)).toEqual(
      expect.arrayContaining(['/', 'Screenshot 1: / at 390×700', '/faults at 390×700']),
    );
    const recording = pictures.find(({ kind }) => kind === 'recording')?.content.toString('latin1') ?? '';
    expect(recording.split('ANMF').length).toBeGreaterThan(3);
    await product.close();
  });

  it('ends a browser that hangs, and leaves no process', async () => {
    await other.call('browser_navigate', { url: '/spin' });
    const running = descendants();
    expect([...running.values()].join()).toMatch(/chrom[^]*server\.js|server\.js[^]*chrom/);
    expect(await other.call('browser_click', { target: 'button' })).toMatchObject({ isError: true });
    await other.call('browser_snapshot');
    expect(other.product.lost.reason).toBeInstanceOf(ProductFault);
    expect(other.product.lost.reason.message).toContain('hung');
    await other.product.close();
    expect([...running.keys()].filter((pid) => existsSync(`/proc/${pid}`))).toEqual([]);
  });
});

it('gives up on an app that never listens on its port, and gives its log', async () => {
  const failure = await open({ start: 'echo warming up; node server.js', port: 4001 }, { appMs: 3000 }).catch(
    (error) => error,
  );
  expect(failure).toBeInstanceOf(AppFailure);
  expect(failure).toMatchObject({
    message: expect.stringMatching(/not answer on port 4001 within 3 seconds/),
    log: 'warming up',
  });
});
