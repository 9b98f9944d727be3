import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fetchFiles } from './fetch';

let folder: string;
beforeAll(() => {
  folder = mkdtempSync(join(tmpdir(), 'andon-library-'));
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=A', '-c', 'user.email=a@example.com', ...args], {
      cwd: folder,
      stdio: 'pipe',
    });
  git('init');
  for (const name of ['first', 'second']) {
    writeFileSync(join(folder, 'library.yaml'), `name: ${name}\n`);
    git('add', '--all');
    git('commit', '--message', name);
    git('tag', name);
  }
});
afterAll(() => rmSync(folder, { recursive: true }));

const named = (name: string) => ({ ok: true, value: [{ path: 'library.yaml', text: `name: ${name}\n` }] });

it('reads the head of a URL, or the ref of a URL or a folder', async () => {
  const url = `file://${folder}`;
  expect(await fetchFiles(url)).toEqual({ source: url, files: named('second') });
  expect(await fetchFiles(url, 'first')).toEqual({ source: url, files: named('first') });
  expect(await fetchFiles(folder, 'first')).toEqual({ source: folder, files: named('first') });
});

it('names a ref that does not exist, and leaves the login out', async () => {
  await expect(fetchFiles(`file://me:hunter2@${folder}`, 'third')).rejects.toMatchObject({
    code: 'bad_repository',
    message: expect.stringMatching(/^(?![^]*hunter2)Cannot clone file:[^]*Check the URL and --ref/),
  });
});

it('writes nothing into the repository of a git hook that runs it', async () => {
  const objects = join(folder, 'objects-of-hook');
  mkdirSync(objects);
  process.env.GIT_OBJECT_DIRECTORY = objects;
  const { files } = await fetchFiles(folder, 'first').finally(() => delete process.env.GIT_OBJECT_DIRECTORY);
  expect([files, readdirSync(objects)]).toEqual([named('first'), []]);
});
