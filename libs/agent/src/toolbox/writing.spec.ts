import { openWorkspace, sh, toolboxOn } from '../../test/workspace';
import { MAX_RESULT_BYTES } from './define';

const legacy = (middle) => Buffer.from(`\xef\xbb\xbfcaf\xe9\r\n${middle}\r\n\0\xff end`, 'latin1');

let workspace, toolbox, kept;
beforeAll(async () => {
  workspace = await openWorkspace({
    'legacy.txt': legacy('one\r\ntwo'),
    'run.sh': '#!/bin/sh\necho one\n',
    'twice.txt': 'same\nsame\n',
    'target.txt': 'old\n',
    'old.txt': 'old\n',
  });
});
beforeEach(() => {
  kept = [];
  toolbox = toolboxOn({ ...workspace, keep: (path) => kept.push(path) });
});
afterAll(() => workspace.close());

const bytesOf = async (path) => Buffer.from(await sh(workspace, `base64 ${path}`), 'base64');

it.each(['', '\uFEFFé\r\n\0 no final break', 'x'.repeat(500_000)])(
  'writes content %# exactly, with its folders',
  async (content) => {
    await sh(workspace, 'rm -rf new');
    expect((await toolbox.call('write_file', { path: './new/deep/file.txt', content })).isError).toBe(false);

    expect((await bytesOf('new/deep/file.txt')).equals(Buffer.from(content))).toBe(true);
    expect(await sh(workspace, 'ls -A new/deep')).toBe('file.txt\n');
    expect(kept).toEqual(['new/deep/file.txt']);
  },
);

it('keeps line endings, a byte-order mark and bytes that are not UTF-8', async () => {
  const result = await toolbox.call('edit_file', { path: 'legacy.txt', oldText: 'one\ntwo', newText: 'one\n2\nthree' });

  expect(result).toEqual({ isError: false, content: 'Edited legacy.txt at line 3.' });
  expect(await bytesOf('legacy.txt')).toEqual(legacy('one\r\n2\r\nthree'));
});

it('keeps the mode of a file that it edits or replaces', async () => {
  await toolbox.call('edit_file', { path: 'run.sh', oldText: 'one', newText: 'two' });
  expect(await sh(workspace, './run.sh')).toBe('two\n');

  await toolbox.call('write_file', { path: 'run.sh', content: '#!/bin/sh\necho three\n' });
  expect(await sh(workspace, './run.sh')).toBe('three\n');
});

it('writes through a link, and keeps the real file', async () => {
  await sh(workspace, 'ln -s target.txt link');
  await toolbox.call('edit_file', { path: 'link', oldText: 'old', newText: 'new' });

  expect([await sh(workspace, 'readlink link; cat target.txt'), kept]).toEqual(['target.txt\nnew\n', ['target.txt']]);
});

it.each([
  ['', /not valid/],
  ['absent', /not found/],
  ['same', /more than once, first at lines 1 and 2/],
])('changes nothing when oldText is %j', async (oldText, message) => {
  const result = await toolbox.call('edit_file', { path: 'twice.txt', oldText, newText: 'x' });

  expect(result).toEqual({ isError: true, content: expect.stringMatching(message) });
  expect([await sh(workspace, 'cat twice.txt'), kept]).toEqual(['same\nsame\n', []]);
});

it('refuses to edit a file past the size limit', async () => {
  await sh(workspace, 'truncate -s 11M huge');
  expect((await toolbox.call('edit_file', { path: 'huge', oldText: 'a', newText: 'b' })).content).toMatch(
    /up to 10 MB/,
  );
});

it('deletes a file once', async () => {
  expect(await toolbox.call('delete_file', { path: 'old.txt' })).toEqual({
    isError: false,
    content: 'Deleted old.txt.',
  });
  expect((await toolbox.call('delete_file', { path: 'old.txt' })).content).toMatch(/does not exist/);
});

describe('run_command', () => {
  const run = (command, more = {}) => toolbox.call('run_command', { command, ...more });

  it('gives both streams in order, and the exit code', async () => {
    expect(await run('pwd; echo bad >&2; echo last; exit 3')).toEqual({
      isError: true,
      content: '/workspace\nbad\nlast\n[Exit code 3.]',
    });
    expect(await run('cat')).toEqual({ isError: false, content: '[Exit code 0.]' });
  });

  it('keeps the start and the end of long output, and says what was cut', async () => {
    const { content } = await run('seq 200000');

    expect(content).toMatch(/^1\n2\n.*\n200000\n\[\d+ bytes were cut.*grep/s);
    expect(content.length).toBeLessThan(MAX_RESULT_BYTES + 300);
  });

  it('stops a command at its time bound, and takes no bound past the limit', async () => {
    expect(await run('echo begun; sleep 60', { timeoutSeconds: 1 })).toEqual({
      isError: true,
      content: expect.stringMatching(/^begun\n\[Stopped after 1 seconds/),
    });
    expect((await run('true', { timeoutSeconds: 1e6 })).content).toMatch(/not valid/);
  });

  it('refuses a command that is too long for an argument', async () => {
    expect((await run(`echo ${'é'.repeat(70_000)}`)).content).toMatch(/at most 100000 bytes/);
  });
});
