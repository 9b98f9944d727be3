import type { Artifacts } from '@andon/run';
import { WORKSPACE } from '@andon/sandbox';
import { posix } from 'node:path';
import { Bench, type BenchRequest } from './bench';
import { ChangeBreaksSetupError, SetupFailedError, type SetupResult, type Workspace } from './contract';
import { Edits } from './edits';
import { readHistory } from './history';
import { Queue } from './queue';
import { rebuild } from './setup/rebuild';
import { firstStale, type SetupRecord } from './setup/record';
import { takeSnapshot } from './snapshot';
import { compareTrees } from './tree';

export async function openWorkspace(request: BenchRequest, artifacts: Artifacts): Promise<Workspace> {
  const bench = await Bench.create(request);
  try {
    if (!request.hide) await refreshSetup(bench, request);
    return workspaceOn(bench, await Edits.watch(bench, request), request, artifacts);
  } catch (error) {
    await bench.remove();
    throw error;
  }
}

/** A commit must never be judged on what setup built from the base. */
async function refreshSetup(bench: Bench, request: BenchRequest): Promise<void> {
  const { ground, prepared, head } = request;
  if (!prepared || head === ground.base) return;
  const from = firstStale(prepared.traces, compareTrees(await ground.base.tree(), await head.tree()));
  if (from < 0) return;
  const result = await rebuildOn(bench, request, prepared, from);
  if (result.ok) return;

  // The base shows whether the change is at fault, or the lack of network.
  const onBase = { ...request, head: ground.base };
  const control = await Bench.create(onBase);
  const rehearsal = await rebuildOn(control, onBase, prepared, from).finally(() => control.remove());
  if (rehearsal.ok) {
    const message =
      `The setup command \`${result.commands.at(-1)?.command}\` passes on the base and fails on the change. ` +
      'It runs without network there, so a change cannot add a dependency.';
    throw new ChangeBreaksSetupError(noted(result, message), message);
  }
  const remedy =
    prepared.traces[from]?.inputs === 'all'
      ? 'Andon could not see which files that is: take source from the tree and not from git, and keep ANDON_HOME on ' +
        'a file system that records access times, such as ext4 with relatime.'
      : 'In andon.yaml, put downloads in setup commands of their own, before those that build, or move the build to `verify`.';
  const message =
    `\`${prepared.commands[from]?.command}\` may read files that the change alters, so setup has to run again from ` +
    `there without network, and \`${rehearsal.commands.at(-1)?.command}\` cannot. ${remedy}`;
  throw new SetupFailedError(noted(rehearsal, message), message);
}

/** The log then explains itself wherever it is shown. */
function noted(result: SetupResult, note: string): SetupResult {
  const last = result.commands.slice(-1).map((command) => ({ ...command, output: `${command.output}\n${note}` }));
  return { ...result, commands: [...result.commands.slice(0, -1), ...last] };
}

async function rebuildOn(bench: Bench, request: BenchRequest, record: SetupRecord, from: number): Promise<SetupResult> {
  const bounds = { deadlineMs: performance.now() + request.ground.environment.timeoutMs, signal: request.signal };
  return rebuild(bench, { record, from, tree: await request.head.tree() }, bounds);
}

function workspaceOn(bench: Bench, edits: Edits, request: BenchRequest, artifacts: Artifacts): Workspace {
  const queue = new Queue();
  const kept = new Set<string>();
  let closed: Promise<void> | undefined;
  const inTurn = <T>(job: () => Promise<T>): Promise<T> =>
    closed ? Promise.reject(new Error('The workspace is closed.')) : queue.run(job);
  return {
    exec: (command) => inTurn(() => bench.exec(command)),
    history: (query) => readHistory(request.head, query, request.hide ?? (() => false)),
    keep: (path) => void kept.add(posix.relative(WORKSPACE, posix.resolve(WORKSPACE, path)) || '.'),
    snapshot: (message, inspect) =>
      inTurn(() => takeSnapshot({ ...request, bench, edits, kept, artifacts, inspect }, message)),
    close() {
      bench.stop();
      return (closed ??= queue.run(() => bench.remove()));
    },
  };
}
