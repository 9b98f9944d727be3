import { homeOf } from '@andon/home';
import { startScriptedModel } from '@andon/scripted-model';
import { configSchema } from '@andon/settings';
import { execa } from 'execa';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { Api } from '../api/client';
import { withChangeLock } from '../stack/ensure';
import { launchStack } from '../stack/launch';
import { runningStack } from '../stack/record';
import { stopStack } from '../stack/stop';
import { readToken } from '../stack/token';
import { FILES } from './example';
import { scriptWith } from './script';

export interface Stage {
  api: Api;
  repository: string;
  cacheDir: string;
}

function write(file: string, content: string): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeFileSync(file, content);
}

function freeConfig(): string {
  const free = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
  const prices = Object.fromEntries(Object.values(configSchema.parse({}).models).map((model) => [model, free]));
  return JSON.stringify({ executor: 'anthropic', prices });
}

async function createRepository(folder: string, env: NodeJS.ProcessEnv): Promise<void> {
  for (const [path, content] of Object.entries(FILES)) write(join(folder, path), content);
  const git = execa({ cwd: folder, env: { ...env, GIT_CONFIG_NOSYSTEM: '1' }, extendEnv: false });
  await git`git init --quiet`;
  await git`git add --all`;
  await git`git -c user.name=Demo -c user.email=demo@example.com commit --message=${'Export orders as CSV'}`;
}

/** Gives `play` a stack of its own in a temporary home, and removes both afterwards, however `play` ends. */
export async function onStage<T>(turnDelayMs: number, play: (stage: Stage) => Promise<T>): Promise<T> {
  const model = await startScriptedModel(scriptWith(turnDelayMs));
  const root = mkdtempSync(join(tmpdir(), 'andon-demo-'));
  // Nothing of the user's environment but the PATH, so that no credential or server of theirs can be used.
  const env = {
    PATH: [dirname(process.execPath), process.env.PATH].join(delimiter),
    HOME: root,
    ANDON_HOME: join(root, 'home'),
    ANTHROPIC_BASE_URL: model.url,
    ANTHROPIC_API_KEY: 'scripted',
  };
  const home = homeOf(env);
  const repository = join(root, 'shop');
  try {
    write(home.configFile, freeConfig());
    await createRepository(repository, env);
    const plan = { mode: 'demo' as const, port: 0, without: [] };
    const stack = await withChangeLock(home, (lock) => launchStack(home, env, plan, lock));
    return await play({ api: new Api(stack.url ?? '', readToken(home)), repository, cacheDir: home.cache });
  } finally {
    const stack = runningStack(home);
    if (stack) await stopStack(home, stack);
    await model.close();
    rmSync(root, { recursive: true, force: true });
  }
}
