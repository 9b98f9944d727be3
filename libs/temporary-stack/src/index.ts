import { Api } from '@andon/client';
import { type Home, homeOf } from '@andon/home';
import { launchStack, readToken, runningStack, stopStack, withChangeLock } from '@andon/host';
import { openRepository } from '@andon/host/repository';
import type { StartRequest } from '@andon/protocol';
import { execa } from 'execa';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';

export interface TemporaryStackOptions {
  /** Goes into the temporary folder's name. */
  name: string;
  /** Of a scripted model. */
  modelUrl: string;
  config: object;
  env?: Record<string, string>;
}

export interface TemporaryStack {
  api: Api;
  /** The temporary folder, which is also the stack's HOME. */
  root: string;
  home: Home;
  databaseUrl: string;
  /** Replaces config.yaml, which each run reads as it starts. */
  configure(config: object): void;
  /** Commits the files in a new folder below the root, and gives that folder. */
  createRepository(name: string, files: Record<string, string | Buffer>): Promise<string>;
  /** Stores a repository's last commit, so that runs can start from it. */
  upload(folder: string): Promise<Pick<StartRequest, 'source' | 'projectFile'>>;
  git: (folder: string, ...args: string[]) => Promise<string>;
}

export function writeFileDeep(file: string, content: string | Buffer, mode?: number): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeFileSync(file, content, { mode });
}

/** Gives `work` a stack of its own in a temporary home, and removes both afterwards, however `work` ends. */
export async function withTemporaryStack<T>(
  options: TemporaryStackOptions,
  work: (stack: TemporaryStack) => Promise<T>,
): Promise<T> {
  const root = mkdtempSync(join(tmpdir(), `andon-${options.name}-`));
  // Nothing of the user's environment but the PATH, so that no credential or server of theirs can be used.
  const env = {
    ...options.env,
    PATH: [dirname(process.execPath), process.env.PATH].join(delimiter),
    HOME: root,
    ANDON_HOME: join(root, 'home'),
    ANTHROPIC_BASE_URL: options.modelUrl,
    ANTHROPIC_API_KEY: 'scripted',
  };
  const home = homeOf(env);

  const configure: TemporaryStack['configure'] = (config) =>
    writeFileDeep(home.configFile, JSON.stringify({ ...config, executor: 'anthropic' }));
  const git: TemporaryStack['git'] = async (cwd, ...args) =>
    (await execa('git', args, { cwd, env: { ...env, GIT_CONFIG_NOSYSTEM: '1' }, extendEnv: false })).stdout;
  const createRepository: TemporaryStack['createRepository'] = async (name, files) => {
    const folder = join(root, name);
    for (const [path, content] of Object.entries(files)) writeFileDeep(join(folder, path), content);
    await git(folder, 'init', '--quiet');
    await git(folder, 'add', '--all');
    await git(folder, '-c', 'user.name=Shop', '-c', 'user.email=shop@example.com', 'commit', '--message=Open the shop');
    return folder;
  };

  try {
    configure(options.config);
    const plan = { mode: 'demo' as const, port: 0, without: [] };
    const { url, databaseUrl } = await withChangeLock(home, (lock) => launchStack(home, env, plan, lock));
    const api = new Api(url ?? '', readToken(home));
    const upload: TemporaryStack['upload'] = async (location) => {
      const { repository, projectFile } = await openRepository(home, location);
      return { source: await repository.store([], api), projectFile };
    };
    return await work({ api, root, home, databaseUrl, configure, createRepository, upload, git });
  } finally {
    const stack = runningStack(home);
    if (stack) await stopStack(home, stack);
    rmSync(root, { recursive: true, force: true });
  }
}
