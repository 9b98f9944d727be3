import { TestBench } from '@andon/evals';
import { EXIT, homeOf, Refusal } from '@andon/home';
import { prepareHome } from '@andon/host';
import type { Artifacts, Commands, Source } from '@andon/run';
import type { Config, ProjectFile } from '@andon/settings';
import { Workspaces } from '@andon/workspace';
import { existsSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { folderArtifacts } from '@andon/host/scratch';
import { readConfig } from '@andon/host/settings';

/** A private folder for one command, and the sandbox in which it runs hidden tests. */
export interface Scratch {
  folder: string;
  /** What is put here never reaches the server. */
  artifacts: Artifacts;
  workspaces: Workspaces;
  signal: AbortSignal;
  bench(source: Source, project: ProjectFile, setup: Commands['setup']): TestBench;
}

function scratchIn(folder: string, config: Config, signal: AbortSignal, server?: Pick<Artifacts, 'read'>): Scratch {
  const local = folderArtifacts(folder, undefined);
  const artifacts: Artifacts = {
    put: (content) => local.put(content),
    read: (hash) => (server && !existsSync(join(folder, hash)) ? server : local).read(hash),
  };
  const workspaces = new Workspaces({ cacheDir: homeOf(process.env).cache, artifacts });
  const { sandbox, limits } = config;
  const timeoutMs = Math.round(limits.stepMinutes * 60_000);
  const bench: Scratch['bench'] = (source, { env, services }, setup) =>
    new TestBench(workspaces, { source, setup, env, services, sandbox, timeoutMs }, signal);
  return { folder, artifacts, workspaces, signal, bench };
}

/** Ctrl-C aborts the scratch's signal, so that `work` can end what it started. */
export async function withScratch<T>(
  work: (scratch: Scratch) => Promise<T>,
  server?: Pick<Artifacts, 'read'>,
): Promise<T> {
  const home = homeOf(process.env);
  const config = await readConfig(home);
  prepareHome(home);
  const stop = new AbortController();
  const interrupt = (): void => stop.abort(new Refusal('interrupted', 'It was interrupted.', EXIT.interrupted));
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(name, interrupt);
  const folder = await mkdtemp(join(home.root, 'eval-'));
  try {
    return await work(scratchIn(folder, config, stop.signal, server));
  } catch (error) {
    throw stop.signal.aborted ? stop.signal.reason : error;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
