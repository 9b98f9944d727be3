import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

/** Contents by path. `null` deletes the file, and one that starts with `#!` is executable. */
export type Files = Record<string, string | Uint8Array | null>;

const folders: string[] = [];

/** An empty folder that lasts until `removeTemporaryFolders`. */
export function temporaryFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'andon-test-')));
  folders.push(folder);
  return folder;
}

function removeTemporaryFolders(): void {
  for (const folder of folders.splice(0)) {
    execFileSync('chmod', ['-R', 'u+rwX', folder]);
    rmSync(folder, { recursive: true });
  }
}

// Outside a test file there is no hook, and the caller removes them.
if (typeof afterAll === 'function') afterAll(removeTemporaryFolders);

/** Runs git with a fixed identity and none of the host's settings, and gives its trimmed output. */
export function git(folder: string, ...args: string[]): string {
  return execFileSync(
    'git',
    ['-c', 'gc.auto=0', '-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args],
    {
      cwd: folder,
      env: { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' },
      encoding: 'utf8',
      stdio: 'pipe',
      maxBuffer: Infinity,
    },
  ).trim();
}

export function writeFiles(folder: string, files: Files): void {
  for (const [path, content] of Object.entries(files)) {
    const file = join(folder, path);
    rmSync(file, { force: true });
    if (content === null) continue;
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content, { mode: typeof content === 'string' && content.startsWith('#!') ? 0o755 : 0o644 });
  }
}

/** Commits the whole folder, ignored files too, and gives the commit. */
export function commitFiles(folder: string, files: Files, message = 'Change files'): string {
  writeFiles(folder, files);
  git(folder, 'add', '--all', '--force');
  git(folder, 'commit', '--quiet', '--allow-empty', '--message', message);
  return git(folder, 'rev-parse', 'HEAD');
}

/** A temporary repository with one commit on `main`. Gives its folder. */
export function createRepository(files: Files): string {
  const folder = temporaryFolder();
  git(folder, 'init', '--quiet', '--initial-branch=main');
  commitFiles(folder, files, 'Start the project');
  return folder;
}
