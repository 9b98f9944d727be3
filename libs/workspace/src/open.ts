import { Queue, removeFolder } from '@andon/cache';
import { readHistory } from '@andon/git';
import type { Artifacts } from '@andon/run';
import { WORKSPACE } from '@andon/sandbox';
import { posix } from 'node:path';
import type { BenchRequest } from './bench';
import type { LockfileRules, Workspace } from './contract';
import { update } from './dependencies/update';
import { type Draft, takeDraft } from './draft';
import { firstStage } from './first-stage';
import { takeSnapshot } from './snapshot';

/** The request's `prepared` is the base's. */
export async function openWorkspace(request: BenchRequest, artifacts: Artifacts): Promise<Workspace> {
  const { ground, prepared, hide } = request;
  let stage = await firstStage(request);
  const queue = new Queue();
  const kept = new Set<string>();
  let rules: LockfileRules | undefined;
  const draftFolders: string[] = [];
  const closing = new AbortController();
  const ended = AbortSignal.any([request.signal, closing.signal]);
  let closed: Promise<void> | undefined;
  const inTurn = <T>(job: () => Promise<T>): Promise<T> =>
    closed ? Promise.reject(new Error('The workspace is closed.')) : queue.run(job);

  async function draft(message: string): Promise<Draft> {
    const folder = await ground.cache.scratch();
    draftFolders.push(folder);
    return takeDraft(stage, { folder, kept, message });
  }

  return {
    exec: (command) => inTurn(() => stage.bench.exec(command)),
    history: (query) => readHistory(request.head, query, hide ?? (() => false)),
    keep(path) {
      // A model can name a path that no file can have.
      if (!path.includes('\0')) kept.add(posix.relative(WORKSPACE, posix.resolve(WORKSPACE, path)) || '.');
    },
    watchLockfiles: (given) => void (rules = given),
    snapshot: (message, inspect, { lock = true } = {}) =>
      inTurn(async () =>
        takeSnapshot(await draft(message), {
          ground,
          prepared,
          head: stage.head,
          hide,
          signal: ended,
          artifacts,
          inspect,
          lock,
          rules,
        }),
      ),
    updateDependencies: (options = {}) =>
      inTurn(async () => {
        const signal = AbortSignal.any([ended, options.signal ?? ended]);
        const { result, next } = await update({ ...options, stage, draft: await draft(''), prepared, rules, signal });
        if (!next) return result;
        const left = stage;
        stage = next;
        await left.remove();
        return result;
      }),
    close() {
      closing.abort();
      stage.bench.stop();
      return (closed ??= queue.run(async () => {
        await Promise.all([stage.remove(), ...draftFolders.map(removeFolder)]);
      }));
    },
  };
}
