import { openRepository, withRemote } from '@andon/git';
import {
  commitFiles,
  createRepository,
  git,
  hostEnvFor,
  isEnvFile,
  LAYERINGS,
  outputOf,
  temporaryFolder,
  workspaceFixture,
} from '@andon/testing';
import { type Change, sourceSchema } from '@andon/run';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const SECRET = 'planted-secret-77e0';

/** Three commits on `trunk`, of which the first two are tagged. */
function repository(first: Record<string, string> = {}) {
  const folder = createRepository({ 'a.txt': 'a\n', ...first });
  git(folder, 'branch', '-m', 'trunk');
  git(folder, 'tag', '-am', 'First', 'v1.0');
  commitFiles(folder, { 'b.txt': 'b\n' }, 'Second');
  git(folder, 'tag', 'v1.1');
  commitFiles(folder, { 'c.txt': 'c\n' }, 'Third');
  return folder;
}

const ANSWERS = {
  'git diff --name-only trunk': 'a.txt\nnew.txt',
  'git diff --name-only trunk...HEAD': 'a.txt\nnew.txt',
  'git fetch -q origin trunk && git diff --name-only origin/trunk': 'a.txt\nnew.txt',
  'git diff --name-only $(git merge-base origin/HEAD HEAD)': 'a.txt\nnew.txt',
  'git branch --show-current': 'andon/run-1',
  'git diff-index --quiet HEAD && git status --short && git fsck 2>&1': '',
  'git log --format=%s': 'Edit\nThird\nSecond\nStart the project',
  'git describe --tags | cut -d- -f1,2': 'v1.1-2',
  'git describe --dirty --abbrev=0': 'v1.0',
  'git rev-parse --is-shallow-repository': 'false',
  'git show v1.0:a.txt': 'a',
};

describe.each(LAYERINGS)('git in a workspace by %s', (layering) => {
  it.each([
    ['verification', {}, {}],
    ['an agent', { hide: isEnvFile }, {}],
    ['the product, where a .env file is committed', { hide: isEnvFile, rebuilt: true }, { '.env': SECRET }],
  ])('answers %s as a full clone would', async (_, request, files) => {
    const options = { hostEnv: hostEnvFor(layering), branch: 'andon/run-1' };
    const { edit, open } = await workspaceFixture(repository(files), options);
    const workspace = await open({ ...request, change: await edit('echo z >a.txt; echo new >new.txt') });
    const script = Object.keys(ANSWERS).map((command) => `{ ${command} || echo failed; }`);
    const answers = (await outputOf(workspace, script.join('; echo ===; '))).split('===').map((text) => text.trim());
    expect(answers).toEqual(Object.values(ANSWERS));
    await workspace.close();
  });
});

it("answers setup, the base's checks, a writer and a part of the change", async () => {
  const setup = ['git describe --tags --abbrev=0 >~/version; git branch --show-current >>~/version'];
  const { edit, verify, workspaces, environment } = await workspaceFixture(repository(), { setup });
  const asked = 'git branch --show-current; git diff --name-only trunk';
  expect((await verify(`cat ~/version; ${asked}`)).stdout).toBe('v1.1\ntrunk\nandon-change\n');
  const change = await edit('echo z | tee a.txt >b.txt; git commit -qam Mine; test -n "$(git diff trunk)"');
  const part = await workspaces.compose(environment.source, change, [{ path: 'a.txt' }]);
  expect((await verify(asked, part)).stdout).toBe('andon-change\nb.txt\n');
});

it('calls the base `main` where the source names no branch', async () => {
  const { edit, verify, environment } = await workspaceFixture(repository());
  delete environment.source.refs;
  const { stdout } = await verify(
    'git diff --name-only main; git diff --name-only origin/HEAD',
    await edit('rm a.txt'),
  );
  expect(stdout).toBe('a.txt\na.txt\n');
});

it("shows an agent no hidden file of a past commit, of a merge, or of a pull request's commits", async () => {
  const folder = repository();
  const { open, moveBase, environment, verify, cacheDir, artifacts } = await workspaceFixture(folder);
  const seen = async (change?: Change) => {
    const workspace = await open({ change, hide: isEnvFile });
    return outputOf(workspace, 'git cat-file --batch-all-objects --batch; git log -p --all; git fsck').finally(() =>
      workspace.close(),
    );
  };
  const first = environment.source;
  git(folder, 'checkout', '-qb', 'side', 'v1.0');
  commitFiles(folder, { 'd.txt': 'd\n' }, 'Side');
  git(folder, 'merge', '--no-commit', 'trunk');
  commitFiles(folder, { 'api/.env': SECRET }, 'Merge');
  const pushed = commitFiles(folder, { 'api/.env': null }, 'Take it out');
  await moveBase();
  expect(await seen()).toMatch(/Take it out.*Side/s);
  expect(await seen()).not.toContain(SECRET);

  const change = await withRemote({ url: folder, cacheDir, artifacts }, async (remote) => {
    environment.source = { ...first, parents: [pushed] };
    return remote.commit(environment.source, await remote.treeOf(pushed), pushed);
  });
  expect(await seen(change)).not.toContain(SECRET);
  const { stdout } = await verify('git diff --name-only trunk...HEAD; git rev-parse HEAD~', change);
  expect(stdout).toBe(`d.txt\n${pushed}\n`);
});

it("gives a shallow clone's history as far as it goes, without its hidden files", async () => {
  const folder = temporaryFolder();
  git(folder, 'clone', '-q', '--depth=2', `file://${repository({ '.env': SECRET })}`, '.');
  const { open, verify } = await workspaceFixture(folder);
  const asked =
    'git fsck 2>&1; git log --format=%s; git tag; git cat-file --batch-all-objects --batch | grep -ac planted';
  expect((await verify(asked)).stdout).toBe('Third\nSecond\nv1.1\n1\n');
  const workspace = await open({ hide: isEnvFile });
  expect(await outputOf(workspace, `${asked} || :`).finally(() => workspace.close())).toBe('Third\nSecond\nv1.1\n0');
});

it('copies only the new commits of a later base, and loses no file but the hidden ones', async () => {
  const folder = repository({ 'odd "name\\\n/.env': SECRET });
  const { open, environment, cacheDir, artifacts } = await workspaceFixture(folder);
  await (await open({ hide: isEnvFile })).close();
  rmSync(join(folder, 'a.txt'));
  commitFiles(folder, { 'a.txt/inner.txt': 'a\n' }, 'Größe\n\ndone');
  const opened = await openRepository({ location: folder, cacheDir });
  environment.source = await opened.store([environment.source], artifacts);

  const workspace = await open({ hide: isEnvFile });
  const asked = `git status --short; git fsck 2>&1; git log -1 --format='%an %at %B'; git describe --abbrev=0
    git cat-file --batch-all-objects --batch | grep -ac planted || :`;
  const seen = await outputOf(workspace, asked).finally(() => workspace.close());
  expect(seen).toBe(`${git(folder, 'log', '-1', '--format=%an %at %B')}\n\nv1.0\n0`);
  const views = join(cacheDir, 'views');
  const lists = readdirSync(views, { recursive: true, encoding: 'utf8' }).filter((path) =>
    path.endsWith('copies.json'),
  );
  const counts = lists.map((path) => (JSON.parse(readFileSync(join(views, path), 'utf8')) as unknown[]).length);
  expect(counts.toSorted()).toEqual([1, 3]);
});

it.each(['trunk', '--all', 'v1.1 other'])('shows nothing but the base of a bundle of %s', async (revisions) => {
  const folder = repository();
  git(folder, 'checkout', '-qb', 'other', 'v1.0');
  commitFiles(folder, { '.env': SECRET }, 'Third, by another run');
  const { open, environment, artifacts } = await workspaceFixture(folder);
  const file = join(temporaryFolder(), 'bundle');
  git(folder, 'bundle', 'create', '-q', file, ...revisions.split(' '));
  const { location, key } = environment.source;
  const bundles = [await artifacts.put(readFileSync(file))];
  environment.source = { location, key, bundles, baseCommit: git(folder, 'rev-parse', 'v1.1') };

  const workspace = await open({ hide: isEnvFile });
  const seen = await outputOf(workspace, 'git cat-file --batch-all-objects --batch').finally(() => workspace.close());
  expect(seen).toContain('Second');
  expect(seen).not.toMatch(/Third|planted/);
});

it('runs a setup that asked git for history again, for another base or a new tag', async () => {
  const folder = repository();
  const setup = ['git describe --tags --abbrev=0 >~/seen; git log -1 --format=%s >>~/seen'];
  const { verify, moveBase } = await workspaceFixture(folder, { setup });
  const seen = async () => (await moveBase().then(() => verify('cat ~/seen'))).stdout;
  expect(await seen()).toBe('v1.1\nThird\n');
  git(folder, 'tag', 'v2.0');
  expect(await seen()).toBe('v2.0\nThird\n');
  git(folder, 'checkout', '-q', 'v1.1');
  expect(await seen()).toBe('v1.1\nSecond\n');
});

describe('the names of a source', () => {
  async function refsOf(location: string, base?: string) {
    const opened = await openRepository({ location, base, cacheDir: temporaryFolder() });
    return sourceSchema.parse(await opened.store([], { put: () => Promise.resolve('0'.repeat(64)) })).refs;
  }

  it('follow --base, and hold nothing that is newer than it', async () => {
    const folder = repository();
    const first = git(folder, 'rev-parse', 'v1.0^{commit}');
    git(folder, 'checkout', '-qb', 'größe/2+x', first);
    const tip = commitFiles(folder, { 'd.txt': 'd\n' });
    git(folder, 'checkout', '-q', 'trunk');
    const tags = [{ name: 'v1.0', commit: first, taggedAtSeconds: expect.any(Number) }];
    const trunk = { name: 'trunk', commit: first };
    for (const location of [folder, `file://${folder}`]) {
      for (const base of ['v1.0', first]) {
        expect(await refsOf(location, base)).toEqual({ base: 'trunk', default: 'trunk', branches: [trunk], tags });
      }
      const branches = [trunk, { name: 'größe/2+x', commit: tip }];
      expect(await refsOf(location, 'größe/2+x')).toEqual({ base: 'größe/2+x', default: 'trunk', branches, tags });
    }
  });

  it("take the default branch from a clone's origin, also with a detached head", async () => {
    const [origin, clone] = [repository(), temporaryFolder()];
    git(origin, 'branch', '-m', 'stable');
    git(origin, 'branch', 'main', 'v1.0');
    git(clone, 'clone', '-q', origin, '.');
    expect(await refsOf(`file://${origin}`)).toMatchObject({ base: 'stable', default: 'stable' });
    git(clone, 'checkout', '-qb', 'mine');
    expect(await refsOf(clone)).toMatchObject({ base: 'mine', default: 'stable' });
    expect(await refsOf(clone, 'origin/main')).toMatchObject({ base: 'main', default: 'stable' });
    git(clone, 'checkout', '-q', '--detach');
    expect(await refsOf(clone)).toMatchObject({ base: 'stable' });
  });

  it.each(['', '../x', 'a\nb', 'a b', 'a//b', 'a/', 'a.lock', 'a:b', 'a\\b', 'a[b', 'a^b'])('cannot be %j', (base) => {
    const refs = { base, default: 'main', branches: [], tags: [] };
    expect(sourceSchema.shape.refs.safeParse(refs).success).toBe(false);
  });
});

describe('a checkout that was made in an earlier second', () => {
  async function reopened(setup: string[], script: string) {
    const fixture = await workspaceFixture({ 'a.txt': 'a\n', 'b.txt': 'b\n' }, { setup });
    await fixture.verify('true');
    await sleep(1100);
    return (await fixture.verify(script)).stdout;
  }

  it('has an index that is newer than its files, so that git need not read them', async () => {
    const script = 'test $(stat -c %Y .git/index) -gt $(stat -c %Y a.txt) && echo c > a.txt && git status --short';
    expect(await reopened([], script)).toBe(' M a.txt\n');
  });

  it("shows git an edit by setup that kept the file's size and time", async () => {
    expect(
      await reopened(['cp -p a.txt /tmp/old; echo c > a.txt; touch -r /tmp/old a.txt'], 'git status --short'),
    ).toBe(' M a.txt\n');
  });
});
