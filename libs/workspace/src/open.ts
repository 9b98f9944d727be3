import { removeFolder } from '@andon/cache';
import { readHistory } from '@andon/git';
import type { Artifacts } from '@andon/run';
import { WORKSPACE } from '@andon/sandbox';
import { posix } from 'node:path';
import pLimit from 'p-limit';
import type { WorkingCopyRequest } from './working-copy';
import type { LockfileRules, Workspace } from './workspace';
import { update } from './dependencies/update';
import { type PendingCommit, commitEdits } from './pending-commit';
import { initialState } from './initial-state';
import { takeSnapshot } from './snapshot';

/** The request's `prepared` is the base's. */
export async function openWorkspace(request: WorkingCopyRequest, artifacts: Artifacts): Promise<Workspace> {
  const { context, prepared, hide } = request;
  let state = await initialState(request);
  const queue = pLimit(1);
  const kept = new Set<string>();
  let rules: LockfileRules | undefined;
  const commitFolders: string[] = [];
  const closing = new AbortController();
  const ended = AbortSignal.any([request.signal, closing.signal]);
  const orEnded = (signal = ended): AbortSignal => AbortSignal.any([ended, signal]);
  let closed: Promise<void> | undefined;
  const inTurn = <T>(job: () => Promise<T>): Promise<T> =>
    closed ? Promise.reject(new Error('The workspace is closed.')) : queue(job);
  const exec: Workspace['exec'] = (command) => state.copy.exec({ ...command, signal: orEnded(command.signal) });

  async function commit(message: string): Promise<PendingCommit> {
    const folder = await context.cache.scratch();
    commitFolders.push(folder);
    return commitEdits(state, { folder, kept, message });
  }

  return {
    exec: (command) => inTurn(() => exec(command)),
    hold: (work) => inTurn(() => work({ exec, folder: state.copy.folder, written: state.copy.workspace.written })),
    history: (query) => readHistory(request.head, query, hide ?? (() => false)),
    keep(path) {
      // A model can name a path that no file can have.
      if (!path.includes('\0')) kept.add(posix.relative(WORKSPACE, posix.resolve(WORKSPACE, path)) || '.');
    },
    watchLockfiles: (given) => void (rules = given),
    snapshot: (message, inspect, { lock = true } = {}) =>
      inTurn(async () => {
        const start = { context, prepared, head: state.head, hide, signal: ended };
        return takeSnapshot(await commit(message), { ...start, artifacts, inspect, lock, rules });
      }),
    updateDependencies: (options = {}) =>
      inTurn(async () => {
        const [pending, signal] = [await commit(''), orEnded(options.signal)];
        const { result, next } = await update({ ...options, state, pending, prepared, rules, signal });
        if (!next) return result;
        const left = state;
        state = next;
        await left.remove();
        return result;
      }),
    close() {
      closing.abort();
      return (closed ??= queue(async () => {
        await Promise.all([state.remove(), ...commitFolders.map(removeFolder)]);
      }));
    },
  };
}
