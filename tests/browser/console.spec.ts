import { botch, eventually, judged, mend, TICKET, triaged, write, wrote } from '@andon/testing';
import axe from 'axe-core';
import type { Page } from 'playwright-core';
import { openDesk, shows, type Desk } from './console-desk';

const markup = (place: string) => `<img src=x onerror="throw '${place}'"><b id="injected">${place}</b>`;
const QUESTION = { TRIAGE: [[triaged('needs_information', 'Which currency is the cart in?')], [triaged()]] };

let desk: Desk;
/** Ready after a failed check, a refused tool call and a finding, with markup wherever text can be. */
let eventful: any;
let asking: any;

beforeAll(async () => {
  desk = await openDesk();
  const script = {
    IMPLEMENT: [
      [write('deploy/site.conf', markup('call')), ...botch(), wrote()],
      [...mend(`// ${markup('diff')} \u202E\n`), wrote('built', markup('summary'))],
    ],
    SECURITY: [[judged('approved', markup('finding'))]],
  };
  eventful = await desk.run(script, 'ready', `${markup('ticket')}\n\nÄrger: 100% of totals are wrong.`);
  asking = await desk.run(QUESTION, 'needs_human', 'Prices show in the wrong currency');
}, 240_000);

afterEach(() => {
  expect(desk.faults.splice(0)).toEqual([]);
});
afterAll(() => desk.close());

const node = (page: Page, name: string) => page.getByRole('img', { name, exact: true });
const button = (scope: Pick<Page, 'getByRole'>, name: string) => scope.getByRole('button', { name, exact: true });
const found = async (query: string) => (await desk.api(`console/runs?${query}`)).runs.map(({ id }) => id);

describe('the read routes', () => {
  test('search finds runs that hold every word, in any case, and takes wildcards as text', async () => {
    expect(await found('q=ärger+TOTALS')).toEqual([eventful.id]);
    expect(await found('q=ärger+currency')).toEqual([]);
    expect(await found('q=%25')).toEqual([eventful.id]);
    expect(await found(`q=${asking.id}&status=inbox&project=shop`)).toEqual([asking.id]);
    expect(await found('project=other')).toEqual([]);
    await expect(found('q=%00')).rejects.toThrow(/^400.*one line/);
  });

  test('pages follow one another without a gap', async () => {
    const first = await desk.api('console/runs?limit=1');
    const second = await desk.api(`console/runs?limit=1&before=${first.next}`);
    expect([first.runs[0].id, second.runs[0].id, second.next]).toEqual([asking.id, eventful.id, null]);
  });

  test("the overview's figures are those of the runs, and none are made up for no runs", async () => {
    const { runs, stops, steps } = await desk.api('console/flow');
    expect([runs, stops]).toEqual([2, [{ code: 'needs_information', count: 1 }]]);
    const { durationMs } = eventful.steps.find((step) => step.node === 'gate');
    expect(steps).toContainEqual({ node: 'gate', count: 1, medianMs: durationMs, p90Ms: durationMs });
    expect(await desk.api('console/flow?project=other')).toEqual({ runs: 0, examined: 0, stops: [], steps: [] });
  });

  test('pages come under a strict policy, and never in place of a route or a file', async () => {
    const ask = (path: string) => fetch(desk.url + path, { headers: { accept: 'text/html' } });
    const policy = (await ask('/runs/anything')).headers.get('content-security-policy');
    expect(policy).toMatch(/^default-src 'none'; script-src 'self'; style-src 'self';.*require-trusted-types-for/);
    expect((await ask('/api/nothing')).headers.get('content-type')).toMatch(/json/);
    for (const path of ['/assets/nothing.js', '/assets/..%2f..%2fmain.js']) {
      expect([path, (await ask(path)).status]).toEqual([path, 404]);
    }
  });
});

describe('signing in', () => {
  test('the provider signs a person in and returns them to their page, until they sign out', async () => {
    const page = await desk.signIn('operator', '/runs?q=currency');
    await shows(page.getByRole('link', { name: asking.title }));
    await shows(page.getByText('Test operator'));
    await button(page, 'Sign out').click();
    await shows(page.getByRole('link', { name: 'Sign in' }));
    expect((await page.request.get('/api/runs')).status()).toBe(401);
  });

  test('a person without a role is told so', async () => {
    await shows((await desk.signIn('guest')).getByRole('alert').getByText('has no role'));
  });

  test('a viewer is offered no action, and the API refuses one who claims more', async () => {
    const page = await desk.as('viewer');
    await shows(page.getByText('Only an operator can answer'));
    expect(await page.getByRole('main').getByRole('button').count()).toBe(0);
    await page.goto('/credentials');
    await shows(page.getByText('This needs the admin role'));

    const me = await (await page.request.get('/api/auth/me')).json();
    await page.route('**/api/auth/me', (route) => route.fulfill({ json: { ...me, role: 'operator' } }));
    await page.goto('/');
    await page.getByLabel('Your answer').fill('Euros.');
    await button(page, 'Answer').click();
    await shows(page.getByRole('alert').getByText(/operator/));
    expect((await desk.api(`runs/${asking.id}`)).seq).toBe(asking.seq);
  });
});

describe("a run's page", () => {
  test('shows check output, refused calls, guards, and a finding under its line, all as text', async () => {
    const page = await desk.as('viewer', `/runs/${eventful.id}`);
    const staysText = async (place: string) => {
      await shows(page.getByText(markup(place)));
      expect(await page.locator('#injected, img[src=x]').count()).toBe(0);
    };
    await staysText('ticket');
    await staysText('summary');
    await page.getByText('1 refusal').click();
    await staysText('call');
    await shows(page.getByRole('list', { name: 'Tool calls' }).getByText(/^Refused: /));
    await page.locator('summary', { hasText: 'verify' }).first().click();
    await shows(page.getByText('[exit code 1]'));

    await page.getByRole('link', { name: 'Diff' }).click();
    await staysText('diff');
    await staysText('finding');
    await shows(page.getByText('‹U+202E›'));
    expect(await page.locator('tr:has(+ tr .findings)').innerText()).toContain('item.price * item.quantity');
    await page.getByLabel('Change').selectOption({ index: 0 });
    await shows(page.getByText('item.quantity + 1'));
    expect(await page.locator('.findings').count()).toBe(0);

    await page.getByRole('link', { name: 'Guards' }).click();
    await page.getByText('Protected path', { exact: true }).click();
    await shows(page.getByRole('row', { name: /code #2 Passed paths 2/ }));
  });

  test('pairs the pictures of a page, before and after', async () => {
    const page = await desk.as('viewer', '/projects');
    const headers = { authorization: `Bearer ${desk.token}`, 'content-type': 'application/octet-stream' };
    const { hash } = await (
      await fetch(`${desk.url}/api/artifacts`, { method: 'POST', headers, body: await page.screenshot() })
    ).json();
    const shot = (label, of) => ({ kind: 'screenshot', artifact: hash, mediaType: 'image/png', label, of });
    const evidence = [shot('/cart', 'change'), shot('/new', 'change'), shot('/cart', 'base')];
    const steps = eventful.steps.map((step) => (step.node === 'ux' ? { ...step, evidence } : step));
    await page.route(`**/api/runs/${eventful.id}`, (route) => route.fulfill({ json: { ...eventful, steps } }));
    await page.goto(`/runs/${eventful.id}/screenshots`);
    await page.waitForFunction(() => document.querySelector<HTMLImageElement>('figure img')?.naturalWidth);
    const names = await page.locator('figure img').evaluateAll((all) => all.map((image) => image.getAttribute('alt')));
    expect(names).toEqual(['Before: /cart', 'After: /cart', 'After: /new']);
  });

  test('says so when there is no such run, and recovers from a failed request', async () => {
    const page = await desk.as('viewer', '/runs/run-0000000000');
    await shows(page.getByRole('alert').getByText('There is no such run'));
    await page.route('**/api/projects', (route) => route.fulfill({ status: 502, body: '<h1>Bad gateway</h1>' }));
    await page.getByRole('link', { name: 'Projects' }).click();
    await shows(page.getByRole('alert').getByText('status 502'));
    await page.unrouteAll();
    await button(page, 'Try again').click();
    await shows(page.getByRole('heading', { name: 'shop' }));
  });
});

test.each([
  ['dark', 375],
  ['light', 1280],
] as const)(
  'in the %s theme at %i pixels, every page loads, fits, and has no serious finding of axe',
  async (colorScheme, width) => {
    const examine = async (page: Page) => {
      await shows(page.getByRole('heading', { level: 1 }));
      await page.waitForFunction(() => !document.querySelector('.loading'));
      await page.evaluate(axe.source);
      const { violations, passes } = await page.evaluate(() =>
        (window as any).axe.run({ resultTypes: ['violations'] }),
      );
      expect(passes.map(({ id }) => id)).toContain('color-contrast');
      expect({
        url: page.url(),
        serious: violations
          .filter(({ impact }) => ['serious', 'critical'].includes(impact))
          .map(({ id, nodes }) => [id, nodes[0].html, nodes[0].failureSummary]),
        alerts: await page.getByRole('alert').allInnerTexts(),
        width: await page.evaluate(() => document.documentElement.scrollWidth),
      }).toEqual({ url: page.url(), serious: [], alerts: [], width });
    };
    const page = await desk.visit('/');
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    await examine(page);
    await desk.as('admin');
    const tabs = ['', '/diff', '/guards', '/ticket', '/scores', '/record'].map((tab) => `/runs/${eventful.id}${tab}`);
    const sections = ['', 'runs', 'runs/new', 'overview', 'fleet', 'audit', 'library', 'projects', 'credentials'];
    for (const path of [
      ...sections.map((name) => `/${name}`),
      ...tabs,
      '/library/definition?path=workflows/standard.md',
    ]) {
      await page.goto(path);
      await examine(page);
    }
  },
  300_000,
);

describe('acting', () => {
  test('a question is answered by keyboard, leaves the inbox, and is recorded with its actor', async () => {
    const page = await desk.as('operator');
    await shows(page.getByText('Which currency is the cart in?'));
    const field = page.getByLabel('Your answer');
    await eventually(async () => {
      await page.keyboard.press('Tab');
      return field.evaluate((element) => element === document.activeElement);
    });
    await page.keyboard.type('Euros.');
    await page.keyboard.press('Control+Enter');
    await shows(page.getByText('Nothing needs you'));

    await page.goto(`/runs/${asking.id}`);
    await shows(page.getByText('user:operator@example.com answered'));
    await shows(page.getByRole('status').getByText('Ready'));
    expect(desk.site.model.from('TRIAGE').at(-1)?.text).toContain('Euros.');
  });

  test('a run that is started here lights the graph as it moves, and is retried and cancelled', async () => {
    desk.site.play({ TRIAGE: [[{ text: 'No idea.' }], [triaged()]], SPEC: [[{ hang: true }]] });
    const page = await desk.as('operator', '/runs/new');
    await page.getByLabel('Ticket').fill(TICKET);
    await button(page, 'Start').click();
    await shows(node(page, 'a person: waiting'));
    await shows(node(page, 'plan: not reached'));

    await button(page, 'Retry').click();
    await shows(node(page, 'plan: running'));
    await shows(node(page, 'triage: passed #2'));
    await button(page, 'Cancel run').click();
    await button(page.getByRole('dialog'), 'Cancel run').click();
    await shows(node(page, 'plan: cancelled'));
  });

  test('after a dropped connection the page catches up, with every event once', async () => {
    const page = await desk.as('viewer', '/fleet');
    await shows(page.getByRole('button', { name: 'run.cancelled' }));
    await page.context().setOffline(true);
    const missed = await desk.run(QUESTION, 'needs_human');
    await shows(page.getByText('The connection is lost'));
    await page.context().setOffline(false);
    await shows(page.getByRole('link', { name: 'Inbox 1' }));
    const subjects = await page.getByRole('cell', { name: missed.id }).allInnerTexts();
    expect(subjects).toEqual(Array.from({ length: missed.seq }, (_, index) => `${missed.id} #${missed.seq - index}`));
    expect(await page.getByText('The connection is lost').count()).toBe(0);
  });

  test('a definition is saved only once it is valid', async () => {
    const page = await desk.as('admin', '/library');
    await page.getByRole('link', { name: 'careful', exact: true }).click();
    const editor = page.getByRole('textbox', { name: 'Definition' });
    const text = await editor.inputValue();
    await editor.fill(text.replace('onPass: accept', 'onPass: nowhere'));
    await button(page, 'Save').click();
    await shows(page.getByRole('alert').getByText(/careful\.md:\d+.*nowhere/));
    await editor.fill(text.replace('maxRetries: 2', 'maxRetries: 4'));
    await button(page, 'Save').click();
    await shows(page.getByText('Edited', { exact: true }));
    expect((await desk.api('library/definition?path=workflows/careful.md')).text).toContain('maxRetries: 4');
  });

  test('a credential goes in and is never shown, and a token is shown once', async () => {
    const page = await desk.as('admin', '/credentials');
    const row = page.getByRole('row', { name: /^GITHUB_TOKEN/ });
    await button(row, 'Store').click();
    await page.getByLabel('Value').fill('value-of-the-stored-token');
    await page.keyboard.press('Enter');
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    await shows(row.getByText('Stored', { exact: true }));

    await button(page, 'New token').click();
    await page.getByLabel('Name').fill('nightly');
    await button(page, 'Create').click();
    const token = await page.getByLabel('Copy the token now').inputValue();
    expect((await fetch(`${desk.url}/api/runs`, { headers: { authorization: `Bearer ${token}` } })).status).toBe(200);
    await page.keyboard.press('Escape');
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    expect(await page.content()).not.toMatch(new RegExp(`${token}|value-of-the-stored-token`));
  });

  test('a purged ticket is neither found nor shown, and the audit page has the purge', async () => {
    const page = await desk.as('admin', `/runs/${eventful.id}/record`);
    await button(page.getByRole('row', { name: / ticket / }), 'Purge').click();
    await page.getByLabel('Reason').fill('It names a customer.');
    await page.keyboard.press('Enter');
    await shows(page.getByText('It is purged.'));
    expect(await page.content()).not.toContain('onerror');
    expect(await found('q=ärger')).toEqual([]);

    await page.goto('/runs');
    await page.getByRole('searchbox').fill(eventful.id);
    await page.getByText(asking.title).waitFor({ state: 'detached' });
    await shows(page.getByRole('link', { name: 'The ticket was purged' }));

    await page.goto('/audit');
    await page.getByLabel('Type').fill('artifact.*');
    await button(page, 'Search').click();
    await page.waitForURL(/type=artifact/);
    await shows(page.getByRole('row', { name: /artifact\.purged.*user:admin@example\.com/ }));
  });
});
