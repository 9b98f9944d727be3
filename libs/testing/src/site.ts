import { packageRoot } from '@andon/home';
import type { EventView, RunView } from '@andon/protocol';
import { startScriptedModel, type Script } from '@andon/scripted-model';
import { execa } from 'execa';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { git } from './repository';
import { GOOD_SCRIPT, SHOP, TICKET } from './shop';

const INHERITED =
  /^(PATH|HOME|LANG|XDG_\w+|NODE_EXTRA_CA_CERTS|SSL_CERT_FILE|\w+_(PROXY|ROOT|HOME)|npm_config_registry)$/i;

export type Site = Awaited<ReturnType<typeof createSite>>;

/** One installation in a temporary folder, driven through the built CLI, with a scripted model on loopback. */
export async function createSite(
  config: object = {},
  extraEnv: Record<string, string | undefined> = {},
  checkout = packageRoot,
) {
  const root = mkdtempSync(join(tmpdir(), 'andon-site-'));
  const model = await startScriptedModel(GOOD_SCRIPT);
  const env: Record<string, string | undefined> = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => INHERITED.test(name))),
    ANDON_HOME: join(root, 'home'),
    NODE_OPTIONS: `--require ${JSON.stringify(join(packageRoot, 'libs/testing/short-lived.cjs'))}`,
    ANTHROPIC_BASE_URL: model.url,
    ANTHROPIC_API_KEY: 'key-of-the-scripted-model',
    ...extraEnv,
  };

  function file(path: string, content: string) {
    const full = resolve(root, path);
    mkdirSync(dirname(full), { recursive: true });
    writeFileSync(full, content);
    return full;
  }

  const configure = (settings: object) =>
    file('home/config.yaml', JSON.stringify({ executor: 'anthropic', ...settings }));

  /** Await it for `exitCode`, `stdout` and `stderr`, or use it as a running process. */
  const andon = (...args: string[]) =>
    execa(process.execPath, [join(checkout, 'bin', 'andon.js'), ...args], {
      cwd: root,
      env,
      extendEnv: false,
      reject: false,
      stdin: 'ignore',
      timeout: 300_000,
    });

  async function json<T = RunView>(...args: string[]): Promise<T & { exitCode?: number }> {
    const { stdout, stderr, exitCode } = await andon(...args, '--json');
    if (!stdout) throw new Error(`andon ${args[0]} exited with ${exitCode}: ${stderr}`);
    return Object.assign(JSON.parse(stdout), { exitCode });
  }

  /** A committed repository: the sample shop with `files` over it. A file set to null is left out. */
  function repo(files: Record<string, string | null> = {}) {
    const folder = mkdtempSync(join(root, 'repo-'));
    for (const [path, content] of Object.entries({ ...SHOP, ...files }))
      if (content !== null) file(join(folder, path), content);
    git(folder, 'init', '--initial-branch=main');
    git(folder, 'add', '--all', '--force');
    git(folder, 'commit', '--message=Open the shop');
    return folder;
  }

  const play = (script: Script = {}) => model.play({ ...GOOD_SCRIPT, ...script });

  function run(folder: string, script: Script = {}, ...args: string[]) {
    play(script);
    return json('run', TICKET, '--repo', folder, ...args);
  }

  /** Sends `answer` or `retry`, and follows the run to its next end. */
  async function resume(...args: [command: string, runId: string, ...rest: string[]]) {
    await json(...args);
    return json('wait', args[1]);
  }

  async function events(runId: string): Promise<EventView[]> {
    const { stdout } = await andon('events', runId, '--json');
    return stdout.split('\n').map((line) => JSON.parse(line));
  }

  async function close() {
    await andon('down');
    await model.close();
    rmSync(root, { recursive: true, force: true });
  }

  configure(config);
  return { root, env, model, file, configure, andon, json, repo, play, run, resume, events, close };
}

/** Polls until `read` gives something truthy. */
export async function eventually<T>(read: () => T | Promise<T>, timeoutMs = 60_000): Promise<NonNullable<T>> {
  for (const deadlineMs = Date.now() + timeoutMs; Date.now() < deadlineMs; await sleep(100)) {
    const value = await read();
    if (value) return value;
  }
  throw new Error(`Still not true after ${timeoutMs} ms: ${read.toString()}`);
}
