import { isInstalled } from '@andon/ecosystems';
import { ignore, removeFolder } from '@andon/cache';
import {
  type Command,
  type CommandResult,
  createVolume,
  type Mount,
  type Sandbox,
  SANDBOX_HOME,
  type SetupNetwork,
  WORKSPACE,
} from '@andon/sandbox';
import { commandLine, pathsOf } from '@andon/settings';
import { execa } from 'execa';
import { mkdir, rm, rmdir } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { type Environment, type SetupCommand, SetupFailedError } from '../workspace';
import type { DependencyTree } from '../dependencies/dependency-tree';
import { writeFiles, writeLayer } from '../layer';
import type { Scan } from '../scan';
import type { Clone } from '../view/clone';
import { warmingCommands } from './caches';
import type { SetupRecord, Trace } from './record';
import { forDisplay, runSetupCommand } from './shell';
import { GIT_LOG, Tracer } from './tracer';

export interface DependencyChange extends DependencyTree {
  /** Those that its setup may reach. Finding them takes seconds, so a cached setup does not ask. */
  hosts(): Promise<string[]>;
}

export interface Installation {
  environment: Environment;
  sandbox: Sandbox;
  /** The base's files. */
  checkout: string;
  clone: Clone;
  change: DependencyChange | undefined;
  signal: AbortSignal;
}

export function layersIn(folder: string): { workspace: string; home: string } {
  return { workspace: join(folder, 'workspace/files'), home: join(folder, 'home/files') };
}

/**
 * Runs setup with network, and leaves in `folder` two layers with what it added. On the base, a failure throws. With a
 * change's dependencies it may only mean that the base's source does not build on them, so the rest still downloads.
 */
export async function install(folder: string, installation: Installation): Promise<SetupRecord> {
  const { sandbox, change } = installation;
  const policy = change ? ({ tree: 'changed', hosts: await change.hosts() } as const) : ({ tree: 'base' } as const);
  return sandbox.withNetwork(policy, (network) => installWith(network, folder, installation));
}

async function installWith(network: SetupNetwork, folder: string, installation: Installation): Promise<SetupRecord> {
  const { environment, sandbox, checkout, clone, change, signal } = installation;
  const incoming = join(folder, 'incoming');
  const deleted = change ? await writeLayer(incoming, change.files) : [];
  const layers = [checkout, clone.layer, ...(change ? [incoming] : [])];
  const bounds = { deadlineMs: performance.now() + environment.timeoutMs, signal };
  // A copy, because reading through an overlay leaves no access time.
  const workspace = await createVolume({ at: WORKSPACE, layers, folder: join(folder, 'workspace'), overlay: false });
  for (const path of deleted) await rm(join(workspace.written, path));
  const home = await createVolume({ at: SANDBOX_HOME, layers: [], folder: join(folder, 'home'), overlay: false });
  const temporary = join(folder, 'tmp');
  await mkdir(temporary);
  await writeFiles(home.written, Object.entries(sandbox.homeFiles));
  const mounts: Mount[] = [
    workspace.mount,
    home.mount,
    ...clone.mounts,
    { kind: 'write', at: '/tmp', from: temporary },
  ];
  const env = { ...environment.env, GIT_TRACE: `/tmp/${GIT_LOG}` };
  const exec = (command: Command): Promise<CommandResult> => sandbox.run(command, { mounts, env, network });

  const tracer = await Tracer.start({ workspace: workspace.written, home: home.written, temporary });
  // With a stale index, a `git describe --dirty` in setup would read every file.
  await sandbox.runInternal(
    { argv: ['git', 'update-index', '-q', '--refresh'], timeoutMs: environment.timeoutMs, signal },
    { mounts },
  );
  const commands: SetupCommand[] = [];
  const traces: Trace[] = [];
  for (const entry of environment.setup) {
    const { result, trace } = await tracer.trace(() => runSetupCommand(exec, commandLine(entry), bounds));
    commands.push(forDisplay(result, network, sandbox.networkSecrets));
    traces.push({ ...trace, paths: pathsOf(entry) });
    if (result.exitCode !== 0 && !change) throw new SetupFailedError({ ok: false, cached: false, commands });
  }

  const { tracked, workspace: last } = tracer;
  for (const argv of await warmingCommands(last, traces)) {
    await exec({ argv, timeoutMs: Math.max(1, bounds.deadlineMs - performance.now()), signal });
  }
  signal.throwIfAborted();
  await Promise.all([temporary, incoming, clone.layer, join(workspace.written, '.git')].map(removeFolder));
  await removeBase(tracked, last, new Set(traces.flatMap(({ altered }) => altered)));
  await refuseSecrets(folder, sandbox.networkSecrets, commands);
  const isLoose = (path: string): boolean => !tracked.has(path) && !isInstalled(path);
  const looseFiles = [...last].flatMap(([path, { stat }]) => (isLoose(path) && !stat.isDirectory() ? path : []));
  return { commands, traces, looseFiles, hostsUsed: [...network.hostsUsed] };
}

/** Leaves only what setup added or altered, so that the layer fits over later commits too. */
async function removeBase(tracked: Scan, last: Scan, altered: ReadonlySet<string>): Promise<void> {
  for (const [path, before] of [...tracked].toReversed()) {
    const after = last.get(path);
    if (!after || path === '.') continue;
    if (before.stat.isDirectory() && after.stat.isDirectory()) {
      await rmdir(after.location).catch(ignore('ENOTEMPTY'));
    } else if (!altered.has(path) || before.stat.isDirectory()) {
      await rm(after.location, { recursive: true });
    }
  }
}

async function refuseSecrets(folder: string, secrets: readonly string[], commands: SetupCommand[]): Promise<void> {
  if (secrets.length === 0) return;
  const search = await execa('grep', ['-rlF', '-D', 'skip', '-f', '-', folder], {
    input: secrets.join('\n'),
    reject: false,
  });
  if (search.exitCode === 1) return;
  const [file] = search.stdout.split('\n');
  const output = file
    ? `Setup wrote a registry's token to ${relative(folder, file).replace('/files/', '/')}, where agents could read it. Remove that file at the end of setup.`
    : `Setup's files could not be searched for the registries' tokens: ${search.stderr}`;
  const durationMs = Math.round(search.durationMs);
  const check = { command: "search for the registries' tokens", exitCode: 1, durationMs, output };
  throw new SetupFailedError({ ok: false, cached: false, commands: [...commands, check] }, output);
}
