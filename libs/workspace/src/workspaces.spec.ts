import { Cache } from '@andon/cache';
import { createBranch } from '@andon/git';
import {
  commitFiles,
  createRepository,
  git,
  isEnvFile,
  outputOf,
  temporaryFolder,
  workspaceFixture,
} from '@andon/testing';
import { SandboxUnavailableError } from '@andon/sandbox';
import { existsSync, mkdirSync, readdirSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Workspaces } from './index';

const SECRET = 'planted-secret-5f1c';

describe('the base commit', () => {
  it('may be empty', async () => {
    const { workspaces, environment, edit, changed } = await workspaceFixture({});
    expect(await workspaces.listFiles(environment.source)).toEqual([]);
    expect(await changed(await edit('echo 1 >first'))).toEqual(['added first']);
  });

  it('gives its files, bounded, and follows links only within itself', async () => {
    const folder = createRepository({ 'docs/a.md': 'text\n', big: 'x'.repeat(3 << 20) });
    for (const [name, target] of Object.entries({ in: 'docs/a.md', out: '/docs/a.md', loop: 'loop' })) {
      symlinkSync(target, join(folder, name));
    }
    commitFiles(folder, {});
    const { workspaces, environment } = await workspaceFixture(folder);
    const read = (path: string) => workspaces.readFile(environment.source, path);
    expect(await workspaces.listFiles(environment.source)).toEqual(['big', 'docs/a.md', 'in', 'loop', 'out']);
    expect(await Promise.all(['./docs/a.md', 'in'].map(read))).toEqual(['text\n', 'text\n']);
    for (const path of ['', 'docs', 'missing', '../a', 'out', 'loop']) expect(await read(path)).toBeUndefined();
    expect(await read('big')).toHaveLength(1 << 20);
  });

  it('is an error when the bundles lack it, or are missing or damaged', async () => {
    const { workspaces, environment, artifacts } = await workspaceFixture({ a: '' });
    const list = (source: object) => workspaces.listFiles({ ...environment.source, ...source });
    await expect(list({ baseCommit: '1'.repeat(40) })).rejects.toThrow('do not hold the base commit');
    await expect(list({ bundles: ['1'.repeat(64)] })).rejects.toThrow('There is no artifact');
    const cut = artifacts.contents.get(environment.source.bundles[0]!)!.subarray(0, -5);
    for (const content of [Buffer.alloc(0), cut]) {
      await expect(list({ bundles: [await artifacts.put(content)] })).rejects.toThrow('cannot be read');
    }
  });

  it('may use SHA-256', async () => {
    const folder = temporaryFolder();
    git(folder, 'init', '--quiet', '--object-format=sha256');
    commitFiles(folder, { a: 'a', b: 'b', '.env': '' });
    const { edit, verify, artifacts, environment } = await workspaceFixture(folder);
    const change = await edit('rm b; echo 1 >a');
    expect((await verify('cat a b', change)).stdout).toBe('1\n');
    await createBranch({ folder, branch: 'x', source: environment.source, change, artifacts });
    expect(git(folder, 'rev-parse', 'x')).toHaveLength(64);
  });
});

describe('the diff', () => {
  it('names both ends of a rename, and counts lines', async () => {
    const lines = 'one\ntwo\nthree\nfour\nfive\n';
    const { edit, workspaces, environment } = await workspaceFixture({
      'old name': lines,
      gone: 'x\n',
      kept: 'a\nb\n',
    });
    const diff = await workspaces.diff(
      environment.source,
      await edit('mv old* né; echo six >>né; rm gone; echo c >kept'),
    );
    const plain = { binary: false, mode: '100644', patch: expect.stringMatching(/^diff --git /) };
    expect(diff.files).toEqual([
      { ...plain, path: 'gone', status: 'deleted', added: 0, removed: 1 },
      { ...plain, path: 'kept', status: 'modified', added: 1, removed: 2 },
      { ...plain, path: 'né', previousPath: 'old name', status: 'renamed', added: 1, removed: 0 },
    ]);
    expect(diff.text).toMatch(/^diff --git a\/gone [^]*rename to né[^]*\+six\n$/);
  });

  it('shows source that attributes or a NUL byte would pass off as binary', async () => {
    const { edit, workspaces, environment } = await workspaceFixture({ '.gitattributes': '* -diff\n' });
    const change = await edit(`echo 'first()' >a.js; { head -c 999 /dev/zero; echo 'second()'; } >b.js
      printf 'third() # in a comment: \\0\\n' >c; head -c 999 /dev/zero >d.png; echo 'last()' >e`);
    const { text, files } = await workspaces.diff(environment.source, change);
    expect(text).toMatch(/first\(\)[^]*␀second\(\)[^]*third\(\)[^]*last\(\)/);
    expect(text.match(/^Binary files .*/gm)).toEqual(['Binary files /dev/null and b/d.png differ']);
    expect(files.map(({ binary, added }) => (binary ? 'binary' : added))).toEqual([1, 1, 1, 'binary', 1]);
  });

  it('stays against the stored base when the branch moves', async () => {
    const { edit, changed, folder } = await workspaceFixture({ a: '' });
    commitFiles(folder, { later: '' });
    expect(await changed(await edit('echo 1 >a'))).toEqual(['modified a']);
  });

  it('is refused when the bundle does not hold the commit, even if the cache does', async () => {
    const { edit, changed, folder, moveBase } = await workspaceFixture({ a: '' });
    const [one, other] = [await edit('echo 1 >a'), await edit('echo 2 >a')];
    await changed(one);
    await expect(changed({ ...one, bundle: other.bundle })).rejects.toThrow('does not hold the commit');
    await expect(changed({ ...one, tree: other.tree })).rejects.toThrow('is not the tree');
    commitFiles(folder, { b: '' });
    await moveBase();
    await expect(changed(one)).rejects.toThrow('on top of the base');
  });
});

describe('history', () => {
  async function open() {
    const folder = createRepository({ 'a.txt': 'first\n', 'old/.env': SECRET });
    const both = commitFiles(folder, { 'a.txt': 'needle\n', '.env': `${SECRET}!`, 'old/.env': null }, 'Add a needle');
    const secretOnly = commitFiles(folder, { '.env': `${SECRET}!!` }, 'Rotate');
    commitFiles(folder, { 'b.txt': 'x\n'.repeat(100_000) }, 'Mention a NEEDLE');
    const workspace = await (await workspaceFixture(folder)).open({ hide: isEnvFile });
    return { history: workspace.history, both, secretOnly, blob: git(folder, 'rev-parse', 'HEAD:.env') };
  }

  it('lists commits by path, content and message, and shows one', async () => {
    const { history, both } = await open();
    expect(await history({})).toMatch(/Mention[^]*Rotate[^]*Add a needle[^]*Start/);
    expect(await history({ limit: 1 })).not.toContain('Rotate');
    expect(await history({ path: 'a.txt' })).not.toContain('Mention');
    expect(await history({ search: 'needle' })).toMatch(
      /text:\n.*\n +Add a needle\s+a.txt\n[^]*holds it:\n.*\n +Mention/,
    );
    expect(await history({ commit: both.slice(0, 8) })).toMatch(/Add a needle[^]*-first\n\+needle$/);
    expect(await history({ commit: 'HEAD' })).toMatch(/rest is left out.*$/);
  });

  it('never shows a hidden file, nor whether it holds a text', async () => {
    const { history, both, secretOnly, blob } = await open();
    const commits = [both, secretOnly, 'HEAD~3', 'HEAD:.env', blob];
    for (const commit of commits)
      for (const path of ['', '.env']) expect(await history({ commit, path })).not.toContain(SECRET);
    expect(await history({ search: SECRET, limit: 1 })).toBe(await history({ search: 'in no file', limit: 1 }));
  });

  it('answers bad queries with text', async () => {
    const { history } = await open();
    expect(await history({ path: '../x' })).toContain('outside the repository');
    expect(await history({ path: '--all' })).toBe('No commit matches.');
    expect(await history({ commit: '--all' })).toContain('There is no commit');
    expect(await history({ search: 'a\0b' })).toContain('NUL');
  });
});

describe('the cache', () => {
  it('remembers a kept value per base, environment and key', async () => {
    const { workspaces, environment, folder, moveBase } = await workspaceFixture({ a: '' });
    let calls = 0;
    const ask = (key = 'key', env = {}) =>
      workspaces.remember(
        { ...environment, env },
        key,
        async () => ++calls,
        (value) => value > 1,
      );
    expect([await ask(), await ask(), await ask(), await ask('other'), await ask('key', { A: '1' })]).toEqual([
      1, 2, 2, 3, 4,
    ]);
    commitFiles(folder, { a: '1' });
    await moveBase();
    expect(await ask()).toBe(5);
  });

  it('takes the entry of a process that was quicker', async () => {
    const cache = new Cache(temporaryFolder());
    const folder = await cache.entry('results', 'name', async (pending) => {
      writeFileSync(join(pending, 'slow'), '');
      mkdirSync(join(cache.root, 'results/name/quick'), { recursive: true });
    });
    expect([readdirSync(folder), readdirSync(join(cache.root, 'scratch'))]).toEqual([['quick'], []]);
  });

  it('drops what has long gone unused, and builds it again when asked', async () => {
    const { verify, cacheDir, artifacts, environment, signal } = await workspaceFixture({ a: 'a' });
    await verify('true');
    const old = [join(cacheDir, 'checkouts', environment.source.baseCommit), join(cacheDir, 'scratch/crashed')];
    mkdirSync(old[1]!);
    for (const folder of old) utimesSync(folder, 0, 0);
    await new Cache(cacheDir).entry('results', 'new', async () => {});
    expect(old.filter(existsSync)).toEqual([]);
    expect(await outputOf(await new Workspaces({ cacheDir, artifacts }).open({ environment, signal }), 'cat a')).toBe(
      'a',
    );
  });
});

it('opens nothing without a sandbox', async () => {
  const { open, setUp } = await workspaceFixture({ a: '' }, { hostEnv: { PATH: temporaryFolder() } });
  await expect(open()).rejects.toThrow(SandboxUnavailableError);
  await expect(setUp()).rejects.toThrow(SandboxUnavailableError);
});
