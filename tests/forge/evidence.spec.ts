import { signedPath } from '@andon/browser/evidence';
import type { RunView } from '@andon/protocol';
import type { Script } from '@andon/scripted-model';
import { call, judged, SHOP, TICKET } from '@andon/testing';
import { startGitHub, type GitHubStandIn } from './github';
import { repairing, startInstallation, type Installation } from './installation';

const KEY = 'the-key-that-signs-image-links';
const PUBLIC_URL = 'https://andon.example';
const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==';
/** The picture ends with the source, so each commit gives another. Its name would mention someone and be a link. */
const PHOTOGRAPH = `{ echo ${PIXEL} | base64 -d; cat src/cart.js; } >"$ANDON_SCREENSHOTS/@ada [till](x).png"`;
const UX: Script['UX'] = [
  [
    call('write_steps', { name: 'look', content: PHOTOGRAPH }),
    call('run_driver', { name: 'look' }),
    judged('approved'),
  ],
];
const HOSTING = {
  linked: {},
  branched: { images: 'branch' },
  public: { images: 'branch' },
  allowed: { images: 'branch', allowPublicBranch: true },
  taken: { images: 'branch' },
};

let github: GitHubStandIn;
let installation: Installation;
const repos: Record<string, Awaited<ReturnType<GitHubStandIn['create']>>> = {};
const runs: Record<string, RunView> = {};

beforeAll(async () => {
  github = await startGitHub();
  const projects: Record<string, object> = {};
  for (const [name, evidence] of Object.entries(HOSTING)) {
    repos[name] = await github.create(name, { ...SHOP, 'andon.yaml': `${SHOP['andon.yaml']}ui: { paths: [src] }\n` });
    repos[name].hosted.isPublic = ['public', 'allowed'].includes(name);
    projects[name] = { repositories: [repos[name].entry], delivery: true, evidence };
  }
  repos.taken.git('branch', 'andon-evidence', 'main');
  const driver = { command: 'sh', description: 'Scripts.' };
  const config = { ...github.config, projects, driver, publicUrl: PUBLIC_URL };
  installation = await startInstallation(config, { ...github.appEnv, ANDON_EVIDENCE_KEY: KEY });
  await repos.branched.hook(installation.url);
  installation.play({ UX });
  for (const project of Object.keys(HOSTING))
    runs[project] = await installation.ask('tickets', { ticket: TICKET, project });
  for (const [project, { id }] of Object.entries(runs)) runs[project] = await installation.ended(id);
}, 600_000);
afterAll(async () => {
  await installation.close();
  await github.close();
});

const commentsOf = (name: string): string[] =>
  repos[name].hosted.issues[0].said.map(({ body }) => body).filter((body) => body.includes('andon:evidence'));
const imagesOf = (name: string) =>
  [
    ...commentsOf(name)
      .join()
      .matchAll(/!\[\w+\]\(<(.*?)>\)/g),
  ].map(([, url]) => url);
const open = (url: string) => fetch(url.replace(PUBLIC_URL, installation.url));
const notesOf = (name: string) => runs[name].steps.at(-1).notes.join();
const filesAt = (name: string) =>
  imagesOf(name).map((url) => repos[name].git('show', url.replace(/.*\/raw\/(\w+)\//, '$1:')));

it('shows before and after by links that need no credential, and keeps the label as text', async () => {
  expect(commentsOf('linked')).toEqual([expect.stringContaining(runs.linked.reviewedCommit)]);
  expect(commentsOf('linked')[0]).not.toMatch(/@ada|\[till\]\(x\)/);
  const [before, after] = await Promise.all(imagesOf('linked').map(open));

  expect(Object.fromEntries(after.headers)).toMatchObject({
    'content-type': 'image/png',
    'x-content-type-options': 'nosniff',
    'cross-origin-resource-policy': 'cross-origin',
  });
  expect([/quantity/.test(await before.text()), /quantity/.test(await after.text())]).toEqual([false, true]);
  const days = (Number(new URL(imagesOf('linked')[0]).searchParams.get('expires')) - Date.now() / 1000) / 86_400;
  expect(Math.round(days)).toBe(30);
});

it('refuses a link that has expired or was altered, and one for anything but a picture of the run', async () => {
  const [before, after] = imagesOf('linked');
  const [artifact, other] = [after, before].map((url) => new URL(url).pathname.slice(-64));
  const link = { runId: runs.linked.id, artifact, expires: Math.floor(Date.now() / 1000) + 600 };
  const signed = (more: object, key = KEY) => PUBLIC_URL + signedPath(key, { ...link, ...more });
  const statusesOf = async (...urls: string[]) => (await Promise.all(urls.map(open))).map(({ status }) => status);

  expect(await statusesOf(signed({}), signed({ expires: link.expires - 601 }))).toEqual([200, 410]);
  expect(
    await statusesOf(
      after.split('?')[0],
      after.slice(0, -1),
      after.replace('expires=', 'expires=9'),
      after.replace(artifact, other),
      after.replace(runs.linked.id, runs.branched.id),
      signed({}, 'another key'),
    ),
  ).toEqual(Array(6).fill(403));
  expect(await statusesOf(signed({ artifact: runs.linked.change.diff }), signed({ runId: 'run-0000000000' }))).toEqual([
    404, 404,
  ]);
});

it('commits the pictures to an orphan branch, and a repair rewrites the one comment', async () => {
  const { git, review } = repos.branched;
  expect(filesAt('branched')).toEqual([expect.not.stringContaining('quantity'), expect.stringContaining('quantity')]);

  installation.play({ ...repairing(1, 'repaired'), UX });
  const request = { event: 'REQUEST_CHANGES', body: 'Say why.' } as const;
  const repair = await installation.runOf(() => review('writer', runs.branched.pullRequest.number, request));
  expect(commentsOf('branched')).toEqual([expect.stringContaining(repair.reviewedCommit)]);
  expect(filesAt('branched').at(-1)).toContain('// repaired');
  expect(git('log', '--format=%s', 'andon-evidence').match(/run-\w+|^(?!Add the screenshots).+/gm)).toEqual([
    repair.id,
    runs.branched.id,
  ]);
}, 300_000);

it('refuses the branch for a public repository, unless the project allows it', () => {
  expect([runs.public.status, imagesOf('public'), repos.public.git('branch', '--list', 'andon-evidence')]).toEqual([
    'delivered',
    [],
    '',
  ]);
  expect([commentsOf('public')[0], notesOf('public')]).toEqual(
    Array(2).fill(expect.stringContaining('allowPublicBranch')),
  );
  expect(filesAt('allowed')).toHaveLength(2);
});

it('leaves a branch of that name alone when it holds other work', () => {
  expect(repos.taken.git('rev-parse', 'andon-evidence')).toBe(repos.taken.git('rev-parse', 'main'));
  expect([imagesOf('taken'), notesOf('taken')]).toEqual([[], expect.stringContaining('holds other work')]);
});
