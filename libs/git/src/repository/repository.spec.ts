import {
  commitFiles,
  createRepository,
  git,
  memoryArtifacts,
  temporaryFolder,
  workspaceFixture,
  writeFiles,
} from '@andon/testing';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { Commits, createBranch, openRepository, RepositoryError } from '../index';

const open = (location: string, base?: string, cacheDir = temporaryFolder()) =>
  openRepository({ location, base, cacheDir });

async function refusal(promise: Promise<unknown>) {
  const error = await promise.catch((thrown) => thrown);
  expect(error).toBeInstanceOf(RepositoryError);
  return error.message;
}

function clone(from: string, ...options: string[]) {
  const folder = temporaryFolder();
  git(folder, 'clone', '--quiet', ...options, `file://${from}`, '.');
  return folder;
}

function everyFile(folder: string) {
  const script = 'find . -path ./.git/objects -prune -o -type f -exec sha1sum {} + | sort -k2';
  return execFileSync('sh', ['-c', script], { cwd: folder, encoding: 'utf8' }).split('\n');
}

describe('bad input', () => {
  it('gets the cause and the remedy', async () => {
    const [plain, empty, folder] = [temporaryFolder(), temporaryFolder(), createRepository({ a: '' })];
    git(empty, 'init', '--quiet');
    expect(await refusal(open(join(plain, 'missing')))).toMatch(/no folder.*--repo/);
    expect(await refusal(open(join(folder, 'a')))).toMatch(/no folder/);
    expect(await refusal(open(plain))).toMatch(/not a git repository.*git init/);
    expect(await refusal(open(`file://${plain}`))).toMatch(/Cannot clone[^]*Check the URL/);
    for (const location of [empty, `file://${empty}`]) expect(await refusal(open(location))).toMatch(/no commits/);
    for (const location of [folder, `file://${folder}`]) {
      for (const base of ['nope', '', '--all', '^HEAD', '@{upstream}', 'HEAD:a', '1'.repeat(40)]) {
        expect(await refusal(open(location, base))).toMatch(/no branch, tag or commit.*--base/);
      }
    }
  });

  it('includes submodules and LFS files, and not a mere LFS attribute', async () => {
    const store = async (folder: string) => (await open(folder)).store([], memoryArtifacts());
    const folder = createRepository({ '.gitattributes': '*.bin filter=lfs\n' });
    await store(folder);
    commitFiles(folder, {
      'data.bin': `version https://git-lfs.github.com/spec/v1\noid sha256:${'a'.repeat(64)}\nsize 1\n`,
    });
    expect(await refusal(store(folder))).toContain('data.bin in Git LFS');
    git(folder, 'update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},vendor/lib`);
    git(folder, 'commit', '--quiet', '--message', 'Add a submodule');
    expect(await refusal(store(folder))).toContain('submodule at vendor/lib');
  });
});

describe('a local repository', () => {
  it('is the same from a subfolder, and reads andon.yaml from disk', async () => {
    const folder = createRepository({ 'src/a': '' });
    const repository = await open(join(folder, 'src'));
    expect(await repository.readProjectFile()).toBeUndefined();
    writeFiles(folder, { 'andon.yaml': 'verify: [x]\n' });
    expect(await repository.readProjectFile()).toBe('verify: [x]\n');
    const expected = {
      location: folder,
      key: repository.key,
      local: true,
      hasUncommittedWork: false,
      branchPrefix: 'andon/',
    };
    expect(await open(folder)).toMatchObject(expected);
    git(folder, 'branch', 'andon');
    expect((await open(folder)).branchPrefix).toBe('andon-');
  });

  it('reuses a stored base, adds to a stored ancestor, and bounds the chain', async () => {
    const folder = createRepository({ a: 'long '.repeat(999) });
    const artifacts = memoryArtifacts();
    const first = await (await open(folder)).store([{ baseCommit: '1'.repeat(40), bundles: ['unknown'] }], artifacts);
    expect(await (await open(folder)).store([first], artifacts)).toEqual(first);
    commitFiles(folder, { a: 'long '.repeat(1000), b: '' });
    const second = await (await open(folder)).store([first], artifacts);
    expect(second.bundles).toEqual([...first.bundles, expect.any(String)]);
    const workspaces = new Commits({ cacheDir: temporaryFolder(), artifacts });
    expect(await workspaces.readFile(second, 'a')).toHaveLength(5000);

    const bundle = join(temporaryFolder(), 'bundle');
    writeFileSync(bundle, artifacts.contents.get(second.bundles[1]!)!);
    expect(git(folder, 'bundle', 'verify', bundle)).toContain(first.baseCommit);
    const long = { ...first, bundles: Array(16).fill(first.bundles[0]) };
    expect((await (await open(folder)).store([long], artifacts)).bundles).toHaveLength(1);
    expect((await (await open(folder, 'HEAD~')).store([second], artifacts)).bundles).toHaveLength(1);
  });

  it.each(['--depth=1', '--filter=blob:none'])('works when it was cloned with %s', async (option) => {
    const upstream = createRepository({ a: '1' });
    git(upstream, 'config', 'uploadpack.allowFilter', 'true');
    commitFiles(upstream, { a: '2' }, 'Second');
    const folder = clone(upstream, option);
    const { edit, changed, artifacts, environment, ...fixture } = await workspaceFixture(folder);
    const change = await edit('echo 3 >a');
    expect(await changed(change)).toEqual(['modified a']);
    expect(await (await fixture.open({ change })).history({})).toMatch(/Edit\n.*\n +Second$/);
    await createBranch({ folder, branch: 'andon/x', source: environment.source, change, artifacts });
    expect(git(folder, 'show', 'andon/x:a')).toBe('3');
  });

  it('does not add to bundles of a shallow clone once that is deepened', async () => {
    const upstream = createRepository({ a: '1' });
    commitFiles(upstream, { a: '2' });
    const folder = clone(upstream, '--depth=1');
    const { key } = await open(folder);
    git(folder, 'fetch', '--quiet', '--unshallow');
    expect((await open(folder)).key).not.toBe(key);
  });
});

describe('a remote', () => {
  it('is asked for its default branch each time', async () => {
    const remote = createRepository({ 'andon.yaml': 'stale' });
    const cacheDir = temporaryFolder();
    const stale = git(remote, 'rev-parse', 'HEAD');
    git(remote, 'branch', 'master');
    git(remote, 'tag', '--annotate', '--message=One', 'v1');
    expect((await open(`file://${remote}`, undefined, cacheDir)).baseCommit).toBe(stale);
    git(remote, 'switch', '--quiet', '--create', 'develop');
    const baseCommit = commitFiles(remote, { 'andon.yaml': 'current' });
    writeFiles(remote, { 'andon.yaml': 'uncommitted' });

    const all = await Promise.all(Array.from({ length: 8 }, () => open(`file://${remote}`, undefined, cacheDir)));
    expect(all).toMatchObject(Array(8).fill({ baseCommit, local: false, hasUncommittedWork: false }));
    expect(await all[0]!.readProjectFile()).toBe('current');
    for (const base of ['master', 'v1', 'HEAD~1', stale.slice(0, 10)]) {
      expect((await open(`file://${remote}`, base, cacheDir)).baseCommit).toBe(stale);
    }
  });

  it('is refused when its settings are in andon.yml, where they would protect nothing', async () => {
    const repository = await open(`file://${createRepository({ 'andon.yml': 'protectedPaths: [infra]' })}`);
    await expect(repository.readProjectFile()).rejects.toThrow('Rename it to andon.yaml');
  });

  it('gets the login from the URL, which is kept nowhere', async () => {
    const remote = createRepository({ a: '' });
    git(remote, 'update-server-info');
    const server = createServer(({ url = '', headers }, response) => {
      if (headers.authorization !== `Basic ${btoa('me:planted')}`) {
        return void response.writeHead(401, { 'www-authenticate': 'Basic' }).end();
      }
      try {
        response.end(readFileSync(join(remote, url.split('?')[0]!)));
      } catch {
        response.writeHead(404).end();
      }
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const address = `127.0.0.1:${(server.address() as AddressInfo).port}/.git`;
    const cacheDir = temporaryFolder();
    try {
      const repository = await open(`http://me:planted@${address}`, undefined, cacheDir);
      expect(await repository.store([], memoryArtifacts())).toMatchObject({ location: `http://${address}` });
      expect(execFileSync('sh', ['-c', 'grep -r planted . | wc -l'], { cwd: cacheDir, encoding: 'utf8' })).toBe('0\n');
      expect(await refusal(open(`http://me:planted-wrong@${address}`))).not.toContain('planted');
    } finally {
      server.close().closeAllConnections();
    }
  });
});

describe('creating the branch', () => {
  async function prepared(folder = createRepository({ a: '1' })) {
    const { edit, artifacts, environment } = await workspaceFixture(folder);
    return { folder, branch: 'andon/x', source: environment.source, change: await edit('echo 2 >a'), artifacts };
  }

  it('adds one ref, runs no hook, and leaves uncommitted and unpushed work alone', async () => {
    const folder = clone(createRepository({ a: '1' }));
    const unpushed = commitFiles(folder, { b: '' });
    const hook = `#!/bin/sh\ntouch ${folder}/hook-ran; exit 1`;
    writeFiles(folder, {
      a: 'edited',
      untracked: '',
      '.git/hooks/reference-transaction': hook,
      '.git/hooks/pre-commit': hook,
    });
    git(folder, 'config', 'commit.gpgSign', 'true');
    const before = everyFile(folder);
    expect(await open(folder)).toMatchObject({ baseCommit: unpushed, hasUncommittedWork: true });

    const request = await prepared(folder);
    await Promise.all(Array.from({ length: 8 }, () => createBranch(request)));
    const after = everyFile(folder);
    expect(after.filter((line) => !line.endsWith('refs/heads/andon/x'))).toEqual(before);
    expect(git(folder, 'diff', '--name-only', 'HEAD', 'andon/x')).toBe('a');
    git(folder, 'fsck');
  });

  it('never moves a branch, and refuses a name that git cannot hold', async () => {
    const request = await prepared();
    expect(await refusal(createBranch({ ...request, branch: 'main' }))).toContain('already points to another commit');
    expect(await refusal(createBranch({ ...request, branch: 'main/x' }))).toContain('Cannot create the branch');
    expect(await refusal(createBranch({ ...request, branch: 'a..b' }))).toContain('not a valid branch name');
    expect(git(request.folder, 'for-each-ref', '--format=%(objectname)')).toBe(request.source.baseCommit);
  });

  it('brings the base along to a clone that lacks it', async () => {
    const folder = createRepository({ a: '0' });
    const behind = clone(folder);
    commitFiles(folder, { a: '1' });
    await createBranch({ ...(await prepared(folder)), folder: behind });
    expect(git(behind, 'rev-list', '--count', 'andon/x')).toBe('3');
  });
});
