import { breakTotal, eventually, judged, fixTotal, TICKET, triaged, write, wrote } from '@andon/testing';
import axe from 'axe-core';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Page } from 'playwright-core';
import { csrfTokenIn, filmIn, openDesk, shows, type Desk } from './console-desk';

const markup = (place: string) => `<img src=x onerror="throw '${place}'"><b id="injected">${place}</b>`;
const SCORER = 'built-what-was-asked';
const QUESTION = { TRIAGE: [[triaged('needs_information', 'Which currency is the cart in?')], [triaged()]] };

let desk: Desk;
/** Ready after a failed check, a refused tool call and a finding, with markup wherever text can be. */
let eventful: any;
let asking: any;

beforeAll(async () => {
  desk = await openDesk();
  const script = {
    IMPLEMENT: [
      [write('deploy/site.conf', markup('call')), ...breakTotal(), wrote()],
      [...fixTotal(`// ${markup('diff')} \u202E\n`), wrote('built', markup('summary'))],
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
    const ask = (path: string) =>
      fetch(desk.url + path, { headers: { accept: 'text/html', authorization: `Bearer ${desk.token}` } });
    const policy = (await ask('/runs/anything')).headers.get('content-security-policy');
    expect(policy).toMatch(/^default-src 'none';script-src 'self';style-src 'self';.*require-trusted-types-for/);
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
    const headers = { 'x-andon-csrf': await csrfTokenIn(page) };
    await button(page, 'Sign out').click();
    await shows(page.getByRole('link', { name: 'Sign in' }));
    expect((await page.request.get('/api/runs', { headers })).status()).toBe(401);
  });

  test('another local port gets nothing that it can use, and reloads and new tabs stay signed in', async () => {
    const page = await desk.visit((await desk.api('auth/links', { next: '/runs' })).path);
    await shows(page.getByText('Local admin'));
    expect(page.url()).toBe(`${desk.url}/runs`);

    const received: Record<string, string>[] = [];
    const server = createServer(({ headers: { cookie = '', referer = '' } }, response) => {
      received.push({ cookie, referer });
      response.setHeader('content-type', 'text/html').end('A dev server');
    }).listen(0, '127.0.0.1');
    await once(server, 'listening');
    await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}`).finally(() => server.close());
    expect([received[0].cookie, await csrfTokenIn(page)]).toEqual([expect.stringContaining('_session='), '']);
    for (const path of ['auth/me', 'runs', 'events', 'audit/export', `artifacts/${eventful.steps[0].log}`]) {
      for (const accept of ['*/*', 'text/html']) {
        const headers = { ...received[0], accept, origin: desk.url, 'sec-fetch-site': 'same-origin' };
        expect([path, (await fetch(`${desk.url}/api/${path}`, { headers })).status]).toEqual([path, 401]);
      }
    }

    await page.goto(`${desk.url}/#csrfToken=false`);
    await shows(page.getByText('Local admin'));
    await page.reload();
    await shows(page.getByText('Local admin'));
    const [tab] = await Promise.all([page.waitForEvent('popup'), page.evaluate(() => void open('/runs'))]);
    await shows(tab.getByRole('link', { name: asking.title }));
    await tab.close();
  });

  test('a link into the API shows its answer after the sign-in, and files download', async () => {
    const page = await desk.visit(`/api/runs/${eventful.id}/attestation`);
    await page.getByLabel('Login').fill('viewer');
    await button(page, 'Continue').click();
    await shows(page.getByText('application/vnd.in-toto+json'));
    for (const [path, link, name, content] of [
      ['/audit', 'Export the signed log', /\.jsonl$/, '{"end":'],
      [`/runs/${eventful.id}/diff`, 'Download', /^run-\w+\.diff$/, 'diff --git'],
    ] as const) {
      await page.goto(path);
      const [file] = await Promise.all([page.waitForEvent('download'), page.getByRole('link', { name: link }).click()]);
      expect(file.suggestedFilename()).toMatch(name);
      expect(readFileSync(await file.path(), 'utf8')).toContain(content);
    }
  });

  test('a diff that hides a secret is not offered as a patch', async () => {
    const page = await desk.signIn('viewer');
    await page.route(`**/${eventful.change.diff}`, async (route) => {
      const response = await route.fetch();
      await route.fulfill({ response, body: (await response.text()).replace('\n+//', '\n+// [secret removed]') });
    });
    await page.goto(`/runs/${eventful.id}/diff`);
    await shows(page.getByText(`andon diff ${eventful.id} >`));
    expect(await page.getByRole('link', { name: 'Download' }).count()).toBe(0);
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

    const headers = { 'x-andon-csrf': await csrfTokenIn(page) };
    const me = await (await page.request.get('/api/auth/me', { headers })).json();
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
    await shows(page.getByRole('region', { name: 'Tests' }).getByText(/2 passed, 0 failed/));
    await shows(page.getByRole('region', { name: 'Tests' }).getByText('counts quantities (test/quantity.test.js)'));
    await page.getByText('1 refusal').click();
    await staysText('call');
    await shows(page.getByRole('list', { name: 'Tool calls' }).getByText(/^Refused: /));
    await page.locator('summary', { hasText: 'verify' }).first().click();
    await shows(page.getByText('[exit code 1]'));

    await page.getByRole('link', { name: /^Diff/ }).click();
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

  test('names the red tests and the untested lines, as text, or says that only exit codes are known', async () => {
    const page = await desk.as('viewer', '/projects');
    const region = page.getByRole('region', { name: 'Tests' });
    async function visitWith(facts: object) {
      await page.route(`**/api/runs/${eventful.id}`, (route) => route.fulfill({ json: { ...eventful, ...facts } }));
      await page.goto(`/runs/${eventful.id}`);
    }

    const untested = [{ file: 'src/vat.js', startLine: 4, endLine: 9 }];
    await visitWith({ tests: { ...eventful.tests, knownFailing: [markup('test')] }, untested });
    await shows(region.locator('details', { hasText: 'Red on the base too (1)' }).getByText(markup('test')));
    await shows(region.locator('details', { hasText: 'no test notices (1)' }).getByText('src/vat.js:4-9'));
    expect(await page.locator('#injected').count()).toBe(0);

    await visitWith({ tests: null });
    await shows(region.getByText('Only exit codes are known'));
  });

  test('draws the way from prepare to triage as taken', async () => {
    const { graph } = await desk.api(`console/runs/${eventful.id}`);
    expect(graph.edges).toContainEqual({ from: 'prepare', to: 'triage', failing: false, taken: true });
  });

  test("leads from a step's finding to its line, on the commit that was judged", async () => {
    const page = await desk.as('viewer', `/runs/${eventful.id}`);
    await page.getByText('1 finding').click();
    await page.getByRole('link', { name: 'src/cart.js:1' }).click();
    await shows(page.locator('tr .findings li:has(:focus)'));
    expect(new URL(page.url()).searchParams.get('commit')).toBe(eventful.reviewedCommit);
  });

  test('pairs the pictures of a page, before and after, and plays a recording when asked', async () => {
    const page = await desk.as('viewer', '/projects');
    const [still, film] = [await desk.store(await page.screenshot()), await desk.store(await filmIn(page))];
    const shot = (label, of) => ({ kind: 'screenshot', artifact: still, mediaType: 'image/png', label, of });
    const recording = { kind: 'recording', artifact: film, mediaType: 'video/webm', label: 'The review', of: 'change' };
    const evidence = [shot('/new', 'change'), shot('/cart', 'change'), recording, shot('/cart', 'base')];
    const steps = eventful.steps.map((step) => (step.node === 'ux' ? { ...step, evidence } : step));
    await page.route(`**/api/runs/${eventful.id}`, (route) => route.fulfill({ json: { ...eventful, steps } }));
    await page.goto(`/runs/${eventful.id}/screenshots`);
    await page.waitForFunction(() => document.querySelector<HTMLImageElement>('figure img')?.naturalWidth);
    const names = await page.locator('figure img').evaluateAll((all) => all.map((image) => image.getAttribute('alt')));
    expect(names).toEqual(['Before: /cart', 'After: /cart', 'After: /new']);
    await button(page, 'Play the recording').click();
    await page.waitForFunction(() => document.querySelector('video')?.videoWidth);
    await page.keyboard.press('Escape');
    await shows(button(page, 'Play the recording').and(page.locator(':focus')));
  });

  test('is reached by Ctrl-K and words of its ticket', async () => {
    const page = await desk.as('viewer', '/projects');
    await shows(button(page, 'Go to'));
    await page.keyboard.press('Control+k');
    await shows(page.getByRole('dialog').getByText(asking.title));
    await page.keyboard.type('totals');
    await page.getByRole('dialog').getByText(asking.title).waitFor({ state: 'detached' });
    await page.keyboard.press('Enter');
    await page.waitForURL(`**/runs/${eventful.id}`);
  });

  test('says of its scores that a model gave them', async () => {
    const graded = (label: string) => [{ answer: { reasoning: markup('grade'), label } }];
    desk.site.play({ CUSTOM: [graded('as_asked')] });
    await desk.api('scores', { run: eventful.id, scorer: SCORER });
    const page = await desk.as('viewer', `/runs/${eventful.id}/scores`);
    const scores = page.locator('section', { has: page.getByRole('heading', { name: 'Model-graded scores' }) });
    await shows(scores.getByText(markup('grade')));
    await page.getByRole('link', { name: 'Overview' }).click();
    await shows(scores.getByRole('row', { name: new RegExp(`^${SCORER}.* 100% `) }));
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

describe('in the dark at phone width, and in the light on a desk', () => {
  async function examine(page: Page) {
    await shows(page.getByRole('heading', { level: 1 }));
    await page.waitForFunction(() => !document.querySelector('.loading'));
    await page.evaluate(axe.source);
    for (const [colorScheme, width] of [
      ['dark', 375],
      ['light', 1280],
    ] as const) {
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize({ width, height: 800 });
      const { serious, sawContrast } = await page.evaluate(async () => {
        const { violations, passes } = await (window as any).axe.run({ resultTypes: ['violations'] });
        return {
          serious: violations
            .filter(({ impact }) => ['serious', 'critical'].includes(impact))
            .map(({ id, nodes }) => [id, nodes[0].html, nodes[0].failureSummary]),
          sawContrast: passes.some(({ id }) => id === 'color-contrast'),
        };
      });
      expect({
        serious,
        sawContrast,
        alerts: await page.getByRole('alert').allInnerTexts(),
        width: await page.evaluate(() => document.documentElement.scrollWidth),
      }).toEqual({ serious: [], sawContrast: true, alerts: [], width });
    }
  }

  test('the sign-in page fits, and has no serious finding of axe', async () => examine(await desk.visit('/')));

  test.each([
    ...['', 'runs', 'runs/new', 'overview', 'fleet', 'audit?type=run.*', 'library', 'projects', 'credentials'],
    ...['', '/diff', '/guards', '/ticket', '/scores', '/record'].map((tab) => `runs/ID${tab}`),
    'library/definition?path=workflows/standard.md',
  ])('/%s fits, and has no serious finding of axe', async (path) =>
    examine(await desk.as('admin', `/${path.replace('ID', eventful.id)}`)),
  );
});

describe('acting', () => {
  test('a question is answered by keyboard, leaves the inbox, and is recorded with its actor', async () => {
    desk.site.play({ SPEC: [[{ hang: true }]] });
    const page = await desk.as('operator');
    await shows(page.getByText('Which currency is the cart in?'));
    const field = page.getByLabel('Your answer');
    while (await field.evaluate((element) => element !== document.activeElement)) await page.keyboard.press('Tab');
    await page.keyboard.type('Euros.');
    // What is typed outlasts a look at the run.
    await page.getByRole('link', { name: asking.title }).click();
    await shows(node(page, 'a person: waiting'));
    await page.goBack();
    await page.getByRole('article').getByLabel('Your answer').focus();
    await page.keyboard.press('Control+Enter');
    await shows(page.getByText('Nothing needs you'));

    await page.goto(`/runs/${asking.id}`);
    await shows(page.getByText('user:operator@example.com answered'));
    await shows(node(page, 'plan: running'));
    expect(desk.site.model.from('TRIAGE').at(-1)?.text).toContain('Euros.');
    await eventually(() => desk.site.model.from('SPEC').length);
    await desk.api(`runs/${asking.id}/cancel`, {});
  });

  test('an answer to a question that another has settled is not taken for the next one', async () => {
    const ask = (question: string) => [triaged('needs_information', question)];
    const { id } = await desk.run(
      { TRIAGE: [ask('Keep the old totals?'), ask('Delete the old totals?')] },
      'needs_human',
    );
    const page = await desk.as('operator');
    await page.getByLabel('Your answer').fill('Yes.');
    await page.route('**/api/**', (route) => (route.request().method() === 'GET' ? route.abort() : route.continue()));
    await desk.api(`runs/${id}/answer`, { text: 'No.' });
    const { seq } = await desk.until(id, 'needs_human');
    await button(page, 'Answer').click();
    await shows(page.getByRole('alert').getByText('The run has moved on.'));
    expect((await desk.api(`runs/${id}`)).seq).toBe(seq);

    await page.unrouteAll();
    await shows(page.getByText('Delete the old totals?'));
    expect(await page.getByLabel('Your answer').inputValue()).toBe('');
    await desk.api(`runs/${id}/cancel`, {});
  });

  test('a run that is started here lights the graph as it moves, and is retried and cancelled', async () => {
    desk.site.play({
      TRIAGE: [[{ text: 'No idea.' }], [triaged()]],
      IMPLEMENT: [[...breakTotal(), wrote()], [{ hang: true }]],
    });
    const page = await desk.as('operator', '/runs/new');
    await page.getByLabel('Ticket').fill(TICKET);
    const before = (await desk.api('runs?limit=200')).length;
    await page.route('**/api/tickets', (route) => route.fetch().then(() => route.abort()), { times: 1 });
    await button(page, 'Start').click();
    await shows(page.getByRole('alert').getByText('does not answer'));
    await page.reload();
    await button(page, 'Start').evaluate((start: HTMLElement) => [start.click(), start.click()]);
    await shows(node(page, 'a person: waiting'));
    expect(await desk.api('runs?limit=200')).toHaveLength(before + 1);
    await shows(node(page, 'plan: not reached'));

    await button(page, 'Retry').click();
    await shows(node(page, 'code: running #2'));
    await shows(node(page, 'verify: failed earlier'));
    await shows(node(page, 'triage: passed #2'));
    await button(page, 'Cancel run').click();
    await button(page.getByRole('dialog'), 'Cancel run').click();
    await shows(node(page, 'code: cancelled #2'));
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

  test('a definition is saved only once it is valid, as an event, and a new one replaces no other', async () => {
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
    const { events } = await desk.api('audit/events?type=library.saved');
    expect(events.map(({ actor }) => actor)).toEqual(['user:admin@example.com']);

    await page.goto('/library/definition');
    await page.getByLabel('Path').fill('workflows/careful.md');
    await editor.fill(text.replace('maxRetries: 2', 'maxRetries: 1'));
    await button(page, 'Save').click();
    await shows(page.getByRole('alert').getByText('already exists'));
    await button(page, 'Discard changes').click();
  });

  test('a credential goes in and is never shown, and a token is shown once', async () => {
    const page = await desk.as('admin', '/credentials');
    const row = page.getByRole('row', { name: /^GITHUB_TOKEN/ });
    await button(row, 'Store').click();
    await page.keyboard.type('value-of-the-stored-token');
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

  test("an admin revokes a person's tokens and ends their session", async () => {
    await desk.api('tokens', { name: 'unrelated', role: 'viewer' });
    desk.provider.people.leaver = { name: 'Test leaver', roles: ['viewer'] };
    await desk.signIn('leaver');
    const page = await desk.as('admin', '/credentials');
    await page.getByLabel('Made by').selectOption('user:admin@example.com');
    await button(page, 'Revoke all').click();
    await button(page.getByRole('dialog'), 'Revoke all').click();
    await shows(page.getByText('unrelated'));
    expect(await desk.api('tokens')).toMatchObject([{ name: 'unrelated' }]);

    const row = page.getByRole('row', { name: /^Test leaver/ });
    await button(row, 'End').click();
    await button(page.getByRole('dialog'), 'End').click();
    await row.waitFor({ state: 'detached' });
    const { events } = await desk.api('audit/events?type=session.ended&limit=1');
    expect(events).toMatchObject([{ actor: 'user:admin@example.com', data: { of: 'user:id:leaver' } }]);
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
