import { joinNul } from '@andon/git';
import type { Mount } from '@andon/sandbox';
import { rename } from 'node:fs/promises';
import { join } from 'node:path';
import type { DependencyRequest, DependencyUpdate, LockfileRules } from '../workspace';
import type { PendingCommit } from '../pending-commit';
import type { Prepared } from '../setup/prepared';
import { createState, failureOf, type WorkspaceState } from '../state';
import { dependencyTreeOf } from './dependency-tree';
import { reviewLockfiles } from './hand-edits';
import { installDependencies } from './install-dependencies';
import { describeFailure, manifestsIn, relock } from './relock';

export interface UpdateRequest extends DependencyRequest {
  state: WorkspaceState;
  pending: PendingCommit;
  /** The base's. */
  prepared: Prepared | undefined;
  rules: LockfileRules | undefined;
  signal: AbortSignal;
}

/** Locks a pending commit and installs its dependencies. `next` has the writer's files over the new installation. */
export async function update(request: UpdateRequest): Promise<{ result: DependencyUpdate; next?: WorkspaceState }> {
  const { state, prepared: onBase, upgrade = [], refuseWrite, rules, signal } = request;
  const { context, head, hide } = state;
  const before = await dependencyTreeOf(context.base, head);
  const asked = await dependencyTreeOf(context.base, request.pending);
  const edited = manifestsIn(asked).filter((path) => asked.files.get(path) !== before.files.get(path));
  const reason = edited.map((path) => refuseWrite?.(path)).find(Boolean);
  if (reason) return { result: { outcome: 'refused', reason } };

  const { setup } = context.environment;
  const reviewed = await reviewLockfiles(request.pending, { base: context.base, start: head, setup, upgrade, rules });
  const { handEdited } = reviewed.review;
  const handEditRefusal = handEdited.length > 0 ? rules?.refuse(handEdited) : undefined;
  if (handEditRefusal) return { result: { outcome: 'refused', reason: handEditRefusal } };

  const onHead = { context, prepared: onBase, head, hide, signal };
  const relocked = await relock(reviewed.pending, { ...onHead, upgrade, isFinal: false });
  if ('failure' in relocked) return { result: { outcome: 'lock_failed', log: relocked.failure } };
  const { pending, lockfiles } = relocked;
  const refusal = lockfiles.map((path) => refuseWrite?.(path)).find(Boolean);
  if (refusal) return { result: { outcome: 'refused', reason: refusal } };

  const prepared = await installDependencies(context, onBase, await dependencyTreeOf(context.base, pending), signal);
  if (lockfiles.length === 0 && !state.failure && prepared?.layers.home === state.prepared?.layers.home) {
    return { result: { outcome: 'unchanged' } };
  }
  const next = await createState({ context, prepared, head: pending, hide, signal: state.signal }, signal);
  try {
    await carryOver(state, next, pending.ignored);
  } catch (error) {
    await next.remove();
    throw error;
  }
  const failure = failureOf(next);
  if (!failure) return { next, result: { outcome: 'installed', lockfiles } };
  return { next, result: { outcome: 'setup_failed', lockfiles, log: describeFailure(failure) } };
}

/** What the writer made and no commit holds: /tmp, and files that git ignores. */
async function carryOver(
  { copy: from }: WorkspaceState,
  { copy: to }: WorkspaceState,
  ignored: readonly string[],
): Promise<void> {
  if (ignored.length > 0) {
    const mounts: Mount[] = [{ kind: 'write', from: join(to.folder, 'tmp'), at: '/tmp' }];
    await from.runScript('tar -cf /tmp/carried.tar --no-recursion --null -T -', { stdin: joinNul(ignored), mounts });
    await to.runScript('tar -xf /tmp/carried.tar', { mounts });
  }
  await rename(join(to.folder, 'tmp'), join(to.folder, 'setup-tmp'));
  await rename(join(from.folder, 'tmp'), join(to.folder, 'tmp'));
}
