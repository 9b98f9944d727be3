import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

export function objectFormatOf(commit: string): 'sha1' | 'sha256' {
  return commit.length === 64 ? 'sha256' : 'sha1';
}

export interface GitDirectory {
  /** Any object name of the repository, for its hash function. */
  like: string;
  /** Object folders to borrow from. */
  alternates?: readonly string[];
  shallow?: readonly string[];
  config?: string;
}

/** What `git init` makes, without templates and without a process. */
export async function createGitDirectory(folder: string, request: GitDirectory): Promise<void> {
  const { like, alternates = [], shallow = [], config = '' } = request;
  const format = `[core]\nrepositoryFormatVersion = 1\n[extensions]\nobjectFormat = sha256\n`;
  const files = {
    HEAD: 'ref: refs/heads/main\n',
    config: (objectFormatOf(like) === 'sha256' ? format : '[core]\nrepositoryFormatVersion = 0\n') + config,
    'objects/info/alternates': alternates.map((path) => `${path}\n`).join(''),
    shallow: shallow.map((commit) => `${commit}\n`).join(''),
  };
  for (const part of ['objects/info', 'objects/pack', 'refs/heads'])
    await mkdir(join(folder, part), { recursive: true });
  await Promise.all(Object.entries(files).flatMap(([name, text]) => (text ? writeFile(join(folder, name), text) : [])));
}
