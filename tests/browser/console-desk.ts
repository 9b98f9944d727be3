import { locateChromium } from '@andon/browser';
import { createSite, eventually, TICKET } from '@andon/testing';
import { chromium, type Cookie, type Locator, type Page } from 'playwright-core';
import { startIdentityProvider } from '../access/identity-provider';

export const launchChromium = () =>
  chromium.launch({
    executablePath: locateChromium(undefined, process.env) ?? 'chromium',
    args: ['--disable-background-networking', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });

export const shows = (locator: Locator) => locator.first().waitFor();

/** A short WebM, as a driver command would leave. */
export async function filmIn(page: Page) {
  const bytes = await page.evaluate(async () => {
    const canvas = document.createElement('canvas');
    const recorder = new MediaRecorder(canvas.captureStream(), { mimeType: 'video/webm' });
    const drawing = setInterval(() => canvas.getContext('2d')?.fillRect(0, 0, 10, 10), 20);
    const parts: Blob[] = [];
    recorder.ondataavailable = ({ data }) => parts.push(data) && data.size > 10 && recorder.stop();
    recorder.start(100);
    await new Promise((resolve) => (recorder.onstop = resolve));
    clearInterval(drawing);
    return [...new Uint8Array(await new Blob(parts).arrayBuffer())];
  });
  return Buffer.from(bytes);
}

type Session = { cookies: Cookie[]; csrfToken: string };

export const csrfTokenIn = (page: Page) => page.evaluate(() => localStorage.getItem('csrfToken') ?? '');

export type Desk = Awaited<ReturnType<typeof openDesk>>;

/** An installation with the project `shop`, an identity provider and a Chromium. */
export async function openDesk() {
  const [provider, browser, site] = await Promise.all([startIdentityProvider(), launchChromium(), createSite()]);
  site.configure({ access: { oidc: provider.settings }, projects: { shop: { repositories: [{ url: site.repo() }] } } });
  await site.andon('up', '--detach');
  const { url, token } = await site.json<{ url: string; token: string }>('status');
  /** Uncaught errors, and whatever the Content Security Policy blocked. */
  const faults: string[] = [];

  async function api(path: string, body?: object) {
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
    const response = await fetch(`${url}/api/${path}`, {
      headers,
      ...(body && { method: 'POST', body: JSON.stringify(body) }),
    });
    if (!response.ok) throw new Error(`${response.status} ${await response.text()}`);
    return response.json() as Promise<any>;
  }

  async function store(body: Buffer) {
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/octet-stream' };
    const response = await fetch(`${url}/api/artifacts`, { method: 'POST', headers, body: new Uint8Array(body) });
    return (await response.json()).hash as string;
  }

  const until = (id: string, status: string) =>
    eventually(async () => {
      const run = await api(`runs/${id}`);
      return run.status === status && run;
    });

  async function run(script: object, status: string, ticket = TICKET) {
    site.play(script);
    return until((await api('tickets', { ticket, project: 'shop' })).id, status);
  }

  // One page serves every test, as opening another takes longer than most of them.
  const page = await browser.newPage({ baseURL: url, reducedMotion: 'reduce' });
  const context = page.context();
  page.setDefaultTimeout(60_000);
  page.on('pageerror', (error) => faults.push(error.message));
  page.on(
    'console',
    (message) => /Content Security Policy|Trusted/.test(message.text()) && faults.push(message.text()),
  );

  async function visit(path: string, { cookies, csrfToken }: Session = { cookies: [], csrfToken: '' }) {
    await Promise.all([page.unrouteAll(), context.clearCookies(), context.setOffline(false)]);
    await context.addCookies(cookies);
    if (!page.url().startsWith(url)) await page.goto('/api/health');
    await page.evaluate((token) => localStorage.setItem('csrfToken', token), csrfToken);
    await page.goto(path);
    return page;
  }

  async function signIn(login: string, path = '/') {
    await visit(path);
    await page.getByRole('link', { name: 'Sign in' }).click();
    await page.getByLabel('Login').fill(login);
    await page.getByRole('button', { name: 'Continue' }).click();
    await page.waitForURL(`${url}/**`);
    await shows(page.getByRole('heading', { level: 1 }));
    return page;
  }

  const sessions = new Map<string, Session>();
  /** Goes through the provider only the first time. */
  async function as(login: string, path = '/') {
    if (sessions.has(login)) return visit(path, sessions.get(login));
    await signIn(login, path);
    sessions.set(login, { cookies: await context.cookies(), csrfToken: await csrfTokenIn(page) });
    return page;
  }

  const close = () => Promise.all([browser.close(), provider.close(), site.close()]);
  return { site, provider, url, token, faults, api, store, until, run, visit, signIn, as, close };
}
