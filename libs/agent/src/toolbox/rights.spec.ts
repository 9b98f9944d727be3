import { READ_TOOLS, toolNameSchema } from '@andon/workflow';
import { openWorkspace, sh, toolboxOn } from '../../test/workspace';

const hidden = (path) => /(^|\/)\.env$/.test(path);
const refuseWrite = (path) => (path.startsWith('infra/') ? `${path} is protected.` : undefined);
const INPUTS = {
  read_file: {},
  write_file: { content: 'changed' },
  edit_file: { oldText: 'e', newText: 'changed' },
  delete_file: {},
};

let workspace, toolbox;
beforeAll(async () => {
  workspace = await openWorkspace({
    '.env': 'TOKEN=planted\n',
    'app/.env': 'TOKEN=planted\n',
    'infra/main.tf': 'resource\n',
    'src/a.js': 'one\n',
    'moved/config': 'tracked\n',
  });
  await sh(
    workspace,
    `ln -s .env to-env; ln -s to-env twice; ln -s .git to-git; ln -s /usr to-usr; ln -s infra to-infra
    ln -s infra/new.tf dangling; ln -s infra/main.tf to-main; ln -s loop loop; ln -s "$(printf 'a\\377')" to-bytes
    rm -r moved; ln -s .git moved; mkfifo pipe`,
  );
});
beforeEach(() => {
  toolbox = toolboxOn(workspace, { hidden, refuseWrite });
});
afterAll(() => workspace.close());

async function expectRefusal(tool, input, reason) {
  const { content, isError } = await toolbox.call(tool, input);
  expect({ tool, content, isError }).toEqual({ tool, content: expect.stringMatching(reason), isError: true });
  expect(toolbox.calls.at(-1)).toEqual({ tool, refused: true, detail: expect.stringMatching(reason) });
}

it('refuses every tool when it holds none', async () => {
  toolbox = toolboxOn(workspace, { tools: [] });

  expect(toolbox.definitions).toEqual([]);
  for (const tool of toolNameSchema.options) await expectRefusal(tool, { path: 'src/a.js' }, /do not hold/);
});

it.each(['run_command', 'write_file', 'Read_File', 'constructor', ''])('refuses "%s" to a reader', async (tool) => {
  toolbox = toolboxOn(workspace, { tools: READ_TOOLS });
  await expectRefusal(tool, { command: 'true' }, /Your tools are: read_file, list_files, search, history/);
});

it.each([
  [undefined],
  [null],
  [{}],
  ['src/a.js'],
  [{ path: '' }],
  [{ path: 'a\0b' }],
  [{ path: 'src/a.js', lines: 1 }],
])('names the fields when the input is %j', async (input) => {
  expect(await toolbox.call('read_file', input)).toEqual({
    isError: true,
    content: expect.stringMatching(/not valid.*path, startLine/),
  });
  expect(toolbox.calls[0].refused).toBe(false);
});

it.each([
  ['../x', /outside/],
  ['src/../../x', /outside/],
  ['/workspace-other/x', /outside/],
  ['to-usr/x', /outside/],
  ['to-usr/../x', /outside/],
  ['.git/config', /\.git/],
  ['src/.GIT/hooks/x', /\.git/],
  ['to-git/config', /\.git/],
  ['.env', /hidden/],
  ['/workspace/src/../app//.env', /hidden/],
])('refuses %s to every file tool', async (path, reason) => {
  for (const [tool, input] of Object.entries(INPUTS)) await expectRefusal(tool, { path, ...input }, reason);
});

it.each([
  ['twice', /hidden/],
  ['to-bytes', /UTF-8/],
])('does not follow the link %s', async (path, reason) => {
  for (const tool of ['read_file', 'write_file', 'edit_file'])
    await expectRefusal(tool, { path, ...INPUTS[tool] }, reason);
});

it.each(['infra/main.tf', './src/../infra/main.tf', 'to-infra/main.tf', 'to-main', 'dangling', 'to-infra/deep/new.tf'])(
  'judges a write to %s by the file that it would change, and creates nothing',
  async (path) => {
    for (const tool of ['write_file', 'edit_file'])
      await expectRefusal(tool, { path, ...INPUTS[tool] }, /infra\/\S+ is protected/);
    expect(await sh(workspace, 'ls -A infra; cat infra/main.tf')).toBe('main.tf\nresource\n');
  },
);

it('judges a deletion by the entry that would go', async () => {
  await sh(workspace, 'ln -s infra/main.tf spare');

  await expectRefusal('delete_file', { path: 'to-infra/main.tf' }, /protected/);
  expect((await toolbox.call('delete_file', { path: 'spare' })).isError).toBe(false);
  expect(await sh(workspace, 'test ! -L spare; cat infra/main.tf')).toBe('resource\n');
});

it('leaves a protected file alone when a hard link to it is written', async () => {
  await sh(workspace, 'ln infra/main.tf hard');
  await toolbox.call('write_file', { path: 'hard', content: 'changed\n' });
  expect(await sh(workspace, 'cat hard infra/main.tf')).toBe('changed\nresource\n');
});

it('neither lists nor searches hidden files and .git, even through links', async () => {
  const listed = await toolbox.call('list_files', { pattern: '**', includeIgnored: true });
  const found = await toolbox.call('search', { pattern: 'planted|repositoryformat|^one', includeIgnored: true });

  expect(listed.content).toContain('src/a.js');
  expect(listed.content).not.toMatch(/\.env|\.git/);
  expect(found.content).toBe('src/a.js:1:one');
});

it.each([
  ['list_files', { pattern: '../*' }, /outside/],
  ['list_files', { pattern: '{src,.git}/*' }, /\.git/],
  ['search', { pattern: 'TOKEN', path: '.env' }, /hidden/],
  ['history', { path: 'app/.env' }, /hidden/],
])('refuses %s with %j', (tool, input, reason) => expectRefusal(tool, input, reason));

it.each(['pipe', 'loop/x', 'src', 'src/', '.', 'src/a.js/x'])(
  'gives an error for %s, which is no file',
  async (path) => {
    for (const [tool, input] of Object.entries(INPUTS)) {
      expect([tool, (await toolbox.call(tool, { path, ...input })).isError]).toEqual([tool, true]);
    }
    expect(await sh(workspace, 'test -p pipe; ls -A src')).toBe('a.js\n');
  },
);

it.each(['-', '--help', '$(touch x) `touch x`; "é" \'*\' %s\\n', 'two\nlines', ':(top)x', '[id]/page.tsx'])(
  'takes the path %j as text',
  async (path) => {
    await toolbox.call('write_file', { path, content: 'needle $HOME\n' });
    await toolbox.call('edit_file', { path, oldText: 'needle', newText: '--rare' });

    expect((await toolbox.call('read_file', { path })).content).toBe('1\t--rare $HOME');
    const shown = path.includes('\n') ? JSON.stringify(path) : path;
    expect((await toolbox.call('search', { pattern: '--rare', path })).content).toBe(`${shown}:1:--rare $HOME`);
    expect((await toolbox.call('delete_file', { path })).isError).toBe(false);
    await sh(workspace, 'test ! -e x');
  },
);

it('finishes one call before it starts the next', async () => {
  await toolbox.call('write_file', { path: 'order.txt', content: 'a b c' });
  await Promise.all(
    ['a', 'b', 'c'].map((oldText) => toolbox.call('edit_file', { path: 'order.txt', oldText, newText: 'x' })),
  );
  expect(await sh(workspace, 'cat order.txt')).toBe('x x x');
});

it('runs nothing once the step has ended', async () => {
  toolbox = toolboxOn(workspace, { signal: AbortSignal.abort() });

  expect((await toolbox.call('run_command', { command: 'touch late' })).isError).toBe(true);
  await sh(workspace, 'test ! -e late');
});
