import { packageRoot } from '@andon/home';
import type { RunView } from '@andon/protocol';
import type { Request } from '@andon/scripted-model';
import {
  call,
  CART_FILES,
  claudeEnvironment,
  createSite,
  git,
  judged,
  fixTotal,
  planned,
  type Site,
  write,
  wrote,
} from '@andon/testing';
import { execa } from 'execa';
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';
import { programsFolder } from '../../infra/bootstrap/path.js';

const CREATE_VITE = 'vite@9.4.1';

let site: Site;
beforeAll(async () => {
  // Claude Code is the project's own, in a new HOME. That HOME has no .npmrc, so the registry is passed on.
  const { PATH, HOME } = claudeEnvironment('');
  const { stdout: npm_config_registry } = await execa('npm', ['config', 'get', 'registry'], { cwd: '/' });
  const TMPDIR = join(HOME, 'tmp');
  mkdirSync(TMPDIR);
  site = await createSite({}, { PATH: `${PATH}:${process.env.PATH}`, HOME, TMPDIR, npm_config_registry });
});
afterEach(() => site.configure({}));
afterAll(() => site.close());

const stepOf = (run: RunView, node: string) => run.steps.findLast((step) => step.node === node)!;
const shown = (run: RunView, node: string) => stepOf(run, node).evidence.map(({ of, label }) => `${of} ${label}`);
const imagesIn = (request?: Request) => request?.text.match(/"type":"image"/g)?.length;
const PAGE_CHANGE = {
  SPEC: [[planned([...CART_FILES, 'web/index.html'])]],
  IMPLEMENT: [[...fixTotal(), write('web/index.html', '<p>Total</p>\n'), wrote()]],
};

it.concurrent(
  'demo ui: a covered button passes its tests, fails its review, and is fixed',
  async () => {
    const run = await site.json<RunView & { pictures: string }>('demo', 'ui');

    const outcomes = run.steps
      .filter(({ node }) => /verify|ux/.test(node))
      .map(({ node, outcome }) => `${node} ${outcome}`);
    expect(outcomes).toEqual(['verify passed', 'ux failed', 'verify passed', 'ux passed']);
    expect([run.status, run.exitCode]).toEqual(['ready', 0]);
    expect(shown(run, 'ux')).toEqual(['base /', 'change /', 'change Screenshot 1: /', 'change The review']);
    // Only the click that worked has changed the page.
    const [missed, hit] = run.steps
      .filter(({ node }) => node === 'ux')
      .map(({ evidence }) => evidence.map(({ artifact }) => artifact));
    expect([missed?.[1] === missed?.[2], hit?.[1] === hit?.[2], hit?.[0] === hit?.[1]]).toEqual([true, false, false]);
    expect(readdirSync(run.pictures)).toHaveLength(8);
  },
  300_000,
);

// It waits for the error to pass, while the demo has a home and a model of its own.
it.concurrent(
  'sends back, with its log, an app that the change has made answer with an error',
  async () => {
    const server = (status: number) => `require('node:http').createServer((_, response) => {
    console.log('Status', ${status});
    response.writeHead(${status}).end();
  }).listen(8000);`;
    const ui = '{ paths: [server.js], start: node server.js, port: 8000 }';
    const shop = site.repo({ 'andon.yaml': `setup: []\nverify: [node --test]\nui: ${ui}\n`, 'server.js': server(200) });
    const giveUp = { answer: { status: 'cannot_build', summary: 'No.', files: [] } };
    const IMPLEMENT = [[write('server.js', server(500)), wrote()], [giveUp]];
    const run = await site.run(shop, { SPEC: [[planned(['server.js'])]], IMPLEMENT });

    expect([stepOf(run, 'ux').outcome, site.model.from('UX')]).toEqual(['failed', []]);
    expect(site.model.from('IMPLEMENT').at(-1)?.text).toMatch(/answers with the status 500.*Its log:\\nStatus 500/);
  },
  300_000,
);

describe('an app fresh from `npm create vite`, with no settings', () => {
  let app: string;
  beforeAll(async () => {
    const create = ['create', '--yes', CREATE_VITE, 'app', '--', '--template', 'vanilla', '--no-interactive'];
    await execa('npm', create, { cwd: site.root });
    app = join(site.root, 'app');
    git(app, 'init');
    git(app, 'add', '--all');
    git(app, 'commit', '--message=Create the app');
  });

  it.each(['anthropic', 'claude'])(
    'is driven through the %s executor',
    async (executor) => {
      site.configure({ executor });
      const file = 'src/counter.js';
      const run = await site.run(app, {
        TRIAGE: [
          [{ answer: { verdict: 'confirmed', summary: 'It counts.', evidence: [{ file, line: 1, note: '' }] } }],
        ],
        SPEC: [[planned([file])]],
        IMPLEMENT: [[call('edit_file', { path: file, oldText: 'counter + 1', newText: 'counter + 21' }), wrote()]],
        UX: [
          [
            call('browser_navigate', { url: '/' }),
            call('browser_click', { target: '#counter' }),
            call('browser_take_screenshot', {}),
            { ...judged('approved'), onError: judged('changes_requested') },
          ],
        ],
      });

      expect(run).toMatchObject({ status: 'ready', attempts: 1 });
      expect(stepOf(run, 'ux').notes).toEqual([expect.stringContaining('npm run dev')]);
      const last = site.model.from('UX').at(-1);
      expect([/count is 21/i.test(last?.text ?? ''), imagesIn(last)]).toEqual([true, 1]);
      expect(last?.text.includes('mcp__andon__browser_click')).toBe(executor === 'claude');
      expect(shown(run, 'ux')).toEqual(expect.arrayContaining(['base /', 'change /']));
    },
    400_000,
  );
});

it("works a real window under Xvfb through the operator's driver", async () => {
  const [xvfb, xdotool, xmessage] = ['Xvfb', 'xdotool', 'xmessage'].map((name) => which.sync(name));
  const script = readFileSync(join(packageRoot, 'tests/browser/review-window-driver.js'), 'utf8');
  const command = `node ${site.file('driver/drive.mjs', script)} ${xvfb} ${xdotool}`;
  const mounts = [join(site.root, 'driver'), programsFolder()].filter((folder) => existsSync(folder));
  site.configure({ driver: { command, mounts, description: 'Steps: wait, click, screenshot.' } });
  const till = `total=$(node -p "require('./src/cart').total([{ price: 3, quantity: 2 }])")
    show="${xmessage} -geometry 200x60+0+0 -xrm *international:false"
    $show -title Till -buttons Pay:0 "Two pens: $total" && $show -title Paid "Thank you for $total"`;
  const steps = 'wait Till\nscreenshot 1-till\nclick Till 15 48\nwait Paid\nscreenshot 2-paid\n';
  const checks = [{ claim: 'Two pens can be paid for.', result: 'pass', evidence: 'I paid 6.' }];
  const ACCEPT = [
    call('run_command', { command: 'id' }),
    call('write_steps', { name: 'pay.txt', content: steps }),
    call('run_driver', { name: 'pay.txt' }),
    call('read_screenshot', { name: '2-paid.png' }),
    { answer: { checks, usable: true, findings: [] } },
  ];
  const agents = { SPEC: [[planned(CART_FILES, { userVisible: true })]], ACCEPT: [ACCEPT] };
  const run = await site.run(site.repo({ 'till.sh': till }), agents, '--workflow', 'careful');

  const last = site.model.from('ACCEPT').at(-1);
  expect(last?.text).toMatch(/do not hold the tool run_command.*The window \\"Paid\\" is open/);
  expect([run.status, imagesIn(last)]).toEqual(['ready', 1]);
  // Both windows name the total, so all four pictures differ.
  expect(new Set(stepOf(run, 'accept').evidence.map(({ artifact }) => artifact)).size).toBe(4);
}, 300_000);

it('does not blame the change for an app that starts on neither commit, and serves plain pages once that is fixed', async () => {
  const settings = 'setup: []\nverify: [node --test]\n';
  const shop = site.repo({ 'andon.yaml': `${settings}ui: { start: echo no licence; exit 3 }\n` });
  const UX = [[call('browser_navigate', { url: '/' }), judged('approved')]];
  const stopped = await site.run(shop, { ...PAGE_CHANGE, UX });
  expect(stopped).toMatchObject({
    attempts: 1,
    reason: {
      code: 'reviewer_unreachable',
      message: expect.stringMatching(/exit code 3.*base commit either[^]*On the base:\s+no licence/),
    },
  });
  expect(site.model.from('UX')).toEqual([]);

  site.file(join(shop, 'andon.yaml'), settings);
  const run = await site.resume('retry', stopped.id);
  expect([run.status, shown(run, 'ux')]).toEqual(['ready', ['change /', 'change The review']]);
}, 300_000);

it('does not blame the change for an app that ends on the same page of the base', async () => {
  const server = `require('node:http').createServer(({ url }, response) => {
    if (url === '/crash') throw new Error('the cart is corrupt');
    response.writeHead(200, { 'content-type': 'text/html' }).end(url === '/cart' ? '<img src="/crash">' : 'Shop');
  }).listen(8000);`;
  const settings = 'setup: []\nverify: [node --test]\nui: { paths: [web/**], start: node server.js }\n';
  const UX = [[call('browser_navigate', { url: '/cart' }), judged('approved')]];
  const run = await site.run(site.repo({ 'andon.yaml': settings, 'server.js': server }), { ...PAGE_CHANGE, UX });
  expect(run).toMatchObject({
    attempts: 1,
    reason: { code: 'reviewer_unreachable', message: expect.stringContaining('so does the base commit') },
  });
}, 300_000);

it('stops, before any review is paid for, when the interface changes and there is nothing to start', async () => {
  const run = await site.run(site.repo({ 'go.mod': '' }), PAGE_CHANGE);
  expect(run.reason).toMatchObject({ code: 'reviewer_unreachable', message: expect.stringContaining('start: false') });
  expect([site.model.from('UX'), site.model.from('FOREMAN')]).toEqual([[], []]);
});
