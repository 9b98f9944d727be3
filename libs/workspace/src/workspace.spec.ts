import { createBranch } from '@andon/git';
import {
  commitFiles,
  createRepository,
  type Files,
  type FixtureOptions,
  git,
  hostEnvFor,
  isEnvFile,
  LAYERINGS,
  outputOf,
  runScript,
  workspaceFixture,
} from '@andon/testing';
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Workspaces } from './index';

const SECRET = 'planted-secret-5f1c';
const FILES = { 'a.txt': 'a\n', 'b.txt': 'b\n', 'src/c.txt': 'c\n', 'src/deep/d.txt': 'd\n' };

describe.each(LAYERINGS)('a workspace by %s', (layering) => {
  const fixture = (files: Files | string = FILES, options: FixtureOptions = {}) =>
    workspaceFixture(files, { hostEnv: hostEnvFor(layering), ...options });

  it("snapshots the base's tree when nothing was edited", async () => {
    const { edit, changed, environment } = await fixture();
    const change = await edit('touch a.txt');
    expect(change.tree).toBe(git(environment.source.location, 'rev-parse', 'HEAD^{tree}'));
    expect(await changed(change)).toEqual([]);
  });

  it('runs git and npm test', async () => {
    const { verify, environment } = await fixture(
      { 'package.json': '{"scripts": {"test": "node test.js"}}', 'test.js': 'console.log(process.env.GREETING)' },
      { env: { GREETING: 'hello' } },
    );
    const result = await verify('git status --short && git log --format=%H && git fsck && npm test --silent');
    expect(result).toMatchObject({ exitCode: 0, stdout: `${environment.source.baseCommit}\nhello\n` });
  });

  it('keeps writes for its own later commands only, and leaves nothing behind', async () => {
    const { open, cacheDir } = await fixture();
    const [one, other] = await Promise.all([open(), open()]);
    const [, seen] = await Promise.all([
      runScript(one, 'sleep 0.2; echo 1 | tee new ~/new /tmp/new'),
      outputOf(one, 'cat new ~/new /tmp/new'),
    ]);
    expect(seen).toBe('1\n1\n1');
    expect((await runScript(other, 'cat new ~/new /tmp/new')).stdout).toBe('');
    const running = runScript(one, 'sleep 100');
    await Promise.all([one.close(), one.close(), other.close()]);
    expect((await running).exitCode).not.toBe(0);
    await expect(runScript(one, 'true')).rejects.toThrow('closed');
    expect(readdirSync(join(cacheDir, 'scratch'))).toEqual([]);
  });

  it('counts committed, staged, unstaged and untracked edits', async () => {
    const { edit, changed } = await fixture();
    const change = await edit(
      'echo 1 >>a.txt; git commit -qam one; echo 2 >>b.txt; git add b.txt; echo 3 >>src/c.txt; echo 4 >new.txt',
    );
    expect(await changed(change)).toEqual(['modified a.txt', 'modified b.txt', 'added new.txt', 'modified src/c.txt']);
  });

  it.each([
    [
      'an edit that keeps size and time',
      'cp -p a.txt /tmp; echo z >a.txt; touch -r /tmp/a.txt a.txt',
      ['modified a.txt'],
    ],
    ['a folder made anew', 'rm -r src; mkdir src; echo c >src/c.txt', ['deleted src/deep/d.txt']],
    ['a moved folder', 'mv src lib', ['renamed lib/c.txt', 'renamed lib/deep/d.txt']],
    ['a file that became a folder', 'rm a.txt; mkdir a.txt; echo x >a.txt/x', ['deleted a.txt', 'added a.txt/x']],
    [
      'a folder that became a link',
      'rm -r src/deep; ln -s /usr src/deep',
      ['added src/deep', 'deleted src/deep/d.txt'],
    ],
    ['odd names', `echo 1 >':x'; echo 2 >'[é] *'; echo 3 >'a\nb'`, ['added :x', 'added [é] *', 'added a\nb']],
    ['files in a nested repository', 'git init -q sub; echo x >sub/x; mkfifo pipe', ['added sub/x']],
  ])('records %s, and gives it to the next step', async (_, script, expected) => {
    const { edit, changed, verify } = await fixture();
    const change = await edit(script);
    expect(await changed(change)).toEqual(expected);
    const { stdout } = await verify('git status --short --ignored; git rev-parse HEAD', change);
    expect(stdout).toBe(`${change.commit}\n`);
  });

  it('refuses a name that it cannot record', async () => {
    const { edit } = await fixture();
    await expect(edit(`echo x >"$(printf 'bad\\377')"`)).rejects.toThrow('not valid UTF-8');
  });

  it('keeps modes and links', async () => {
    const { edit, verify, workspaces, environment } = await fixture();
    const change = await edit('chmod +x a.txt; ln -s ../a.txt src/link; echo "echo ran" >run; chmod +x run');
    expect((await workspaces.diff(environment.source, change)).files).toMatchObject([
      { path: 'a.txt', mode: '100755' },
      { path: 'run', mode: '100755' },
      { path: 'src/link', mode: '120000', linkTarget: '../a.txt' },
    ]);
    expect((await verify('./run; cat src/link', change)).stdout).toBe('ran\na\n');
  });

  it('makes one commit on the base from an earlier change and new edits', async () => {
    const { edit, changed, folder, artifacts, environment, workspaces } = await fixture();
    const { source } = environment;
    const first = await edit('echo 1 >one; echo x >gone; rm b.txt');
    const second = await edit('cat one one >two; rm gone', first);
    expect(await changed(second)).toEqual(['deleted b.txt', 'added one', 'added two']);
    expect((await workspaces.diff(source, second, first)).files.map(({ path }) => path)).toEqual(['gone', 'two']);
    await createBranch({ folder, branch: 'andon/x', source, change: second, artifacts });
    expect(git(folder, 'log', '--format=%H', 'andon/x')).toBe(`${second.commit}\n${source.baseCommit}`);
  });

  it('commits whatever hooks, signing, filters and programs the commands prepared', async () => {
    const { edit, changed } = await fixture();
    const change = await edit(`
      mkdir -p .git/hooks .git/info node_modules/.bin ~/.local/bin
      for at in .git/hooks/pre-commit node_modules/.bin/git ~/.local/bin/git; do echo 'exit 1' >$at; done
      git config commit.gpgSign true; git config --global core.excludesFile /workspace/.git/info/exclude
      echo '*' >.git/info/exclude; git update-index --assume-unchanged a.txt
      chmod +x .git/hooks/pre-commit node_modules/.bin/git ~/.local/bin/git; echo 1 >a.txt; echo 2 >new`);
    expect(await changed(change)).toEqual(['modified a.txt', 'added new']);
  });

  it('leaves out what setup and tests wrote, without a .gitignore', async () => {
    const install = 'mkdir -p deps; echo dep >deps/dep; echo touched >package-lock.json';
    const { edit, changed } = await fixture(
      { ...FILES, 'package-lock.json': 'lock\n', 'dist/tracked.js': '', 'api/pom.xml': '' },
      { setup: [install] },
    );
    const output = 'coverage api/target src/__pycache__ .pytest_cache node_modules deps';
    const change = await edit(
      `${install}; for at in ${output} dist src/coverage; do mkdir -p $at; echo $at >$at/new; done`,
    );
    expect(await changed(change)).toEqual(['added dist/new', 'added src/coverage/new']);
    expect(await changed(await edit('echo edited >>package-lock.json'))).toEqual(['modified package-lock.json']);
  });

  it('commits a kept file among generated or ignored ones, and names the ignored ones that it leaves out', async () => {
    const { open, changed, edit } = await fixture({ '.gitignore': '*.log\n', 'tracked.log': '' });
    const workspace = await open({ hide: isEnvFile });
    await outputOf(
      workspace,
      'mkdir build; ln -s build l; for at in build/a l/b build/c a.log b.log tracked.log; do echo $at >$at; done',
    );
    for (const path of ['./build/a', 'l/b', '/workspace/a.log', 'tracked.log', 'never-written']) workspace.keep(path);
    const change = await workspace.snapshot('Keep');
    expect(await changed(change)).toEqual([
      'added a.log',
      'added build/a',
      'added build/b',
      'added l',
      'modified tracked.log',
    ]);
    expect(change).toMatchObject({ forced: ['a.log'], ignored: ['b.log'] });
    expect((await edit('echo output >build/d', change)).tree).toBe(change.tree);
    expect(await changed(await edit('rm l; echo 1 >build/a; rm build/b', change))).toEqual([
      'added a.log',
      'added build/a',
      'modified tracked.log',
    ]);
  });

  it("commits a kept file of setup's only if it was written", async () => {
    const setup = ['mkdir made; echo 1 | tee made/written made/left >>a.txt; echo 1 >>b.txt'];
    const { open, changed, edit } = await fixture(FILES, { setup });
    const workspace = await open({ hide: isEnvFile });
    for (const path of ['made/written', 'made/left', 'a.txt', 'b.txt', 'node_modules/x/y.js', 'no\0file'])
      workspace.keep(path);
    await outputOf(
      workspace,
      'mkdir -p node_modules/x; echo 2 | tee made/written node_modules/x/y.js node_modules/x/z.js >>b.txt',
    );
    const change = await workspace.snapshot('Keep');
    expect(await changed(change)).toEqual(['modified b.txt', 'added made/written', 'added node_modules/x/y.js']);
    expect((await edit('true', change)).tree).toBe(change.tree);
  });

  it("follows a moved file into any folder, and takes no build's copy for one", async () => {
    const { edit, changed } = await fixture({ ...FILES, 'b.txt': 'longer\n', 'src/.gitignore': 'lib/\n' });
    const moved = await edit('mkdir build src/lib; mv a.txt build/z.txt; git mv b.txt src/lib; echo a >build/out');
    expect(await changed(moved)).toEqual(['renamed build/z.txt', 'renamed src/lib/b.txt']);
    const copied = await edit('mkdir dist; cp a.txt dist; rm a.txt; mv b.txt e.txt; cp -p e.txt dist');
    expect(await changed(copied)).toEqual(['deleted a.txt', 'renamed e.txt']);
  });

  it('verifies the commit and not what a reviewer wrote', async () => {
    const { edit, verify } = await fixture();
    const change = await edit('echo change >a.txt');
    await edit('echo reviewer | tee a.txt extra', change);
    expect((await verify('cat a.txt extra', change)).stdout).toBe('change\n');
  });

  it('lets no step write to a cache', async () => {
    const { edit, verify, cacheDir } = await fixture(FILES, { setup: ['mkdir deps; echo dep | tee deps/dep ~/dep'] });
    const change = await edit('echo 1 >a.txt');
    await verify('true', change);
    const listing = "find checkouts setups views packs -type f -printf '%p %m %C@ ' -exec sha1sum {} ';' | sort";
    const contents = () => execFileSync('sh', ['-c', listing], { cwd: cacheDir, encoding: 'utf8' });
    const before = contents();
    expect(before).toContain('deps/dep');
    const spoil = 'chmod -R u+w . ~; find . ~ -type f -exec sh -c \'echo spoilt >>"$0"\' {} ";"; rm -r src';
    expect((await verify(`${spoil}; test ! -e ${cacheDir}`, change)).exitCode).toBe(0);
    expect(contents()).toBe(before);
    expect((await verify('cat deps/dep ~/dep src/c.txt', change)).stdout).toBe('dep\ndep\nc\n');
  });

  describe('with hidden files', () => {
    const everything = 'grep -r planted . ~; git cat-file --batch-all-objects --batch; git log --all -p';
    function repository() {
      const folder = createRepository({ 'old/.env': `${SECRET} old`, 'a.txt': 'a\n' });
      commitFiles(folder, { 'old/.env': null, '.env': SECRET, 'api/.env': `${SECRET} api` });
      return folder;
    }

    it('shows them to verification and to no agent, in the tree or in git', async () => {
      const { open, verify } = await fixture(repository(), { setup: ['mkdir made; cp .env made'] });
      expect((await verify('cat made/.env; git show HEAD:.env')).stdout).toBe(SECRET + SECRET);
      const workspace = await open({ hide: isEnvFile });
      expect((await runScript(workspace, everything)).stdout).not.toContain(SECRET);
      expect(await outputOf(workspace, 'git fsck && git status --short -uno && git ls-files')).toBe('a.txt');
    });

    it('does not record hiding as a deletion, and does record a write', async () => {
      const { edit, changed, open } = await fixture(repository());
      expect(await changed(await edit('echo 1 >a.txt; git commit -qam all'))).toEqual(['modified a.txt']);
      const change = await edit(`echo ${SECRET} new >.env; echo 1 >a.txt`);
      expect(await changed(change)).toEqual(['modified .env', 'modified a.txt']);

      const next = await open({ change, hide: isEnvFile });
      expect((await runScript(next, everything)).stdout).not.toContain(SECRET);
      expect(await outputOf(next, 'git status --short; git diff --name-only HEAD~; cat a.txt')).toBe('a.txt\n1');
      expect((await next.snapshot('Nothing more')).tree).toBe(change.tree);
    });
  });

  it('serves eight runs that start at once on a cold cache', async () => {
    const { cacheDir, artifacts, environment, signal, changed } = await fixture(FILES, { setup: ['echo dep >dep'] });
    const hostEnv = hostEnvFor(layering);
    const runs = Array.from({ length: 8 }, async (_, index) => {
      const workspace = await new Workspaces({ cacheDir, artifacts, hostEnv }).open({ environment, signal });
      await outputOf(workspace, `cp dep run-${index}`);
      return changed(await workspace.snapshot('Run').finally(() => workspace.close()));
    });
    expect(await Promise.all(runs)).toEqual(runs.map((_, index) => [`added run-${index}`]));
  });
});
