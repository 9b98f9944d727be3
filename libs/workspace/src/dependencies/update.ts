import { joinNul } from '@andon/git';
import type { Mount } from '@andon/sandbox';
import { rename } from 'node:fs/promises';
import { join } from 'node:path';
import type { DependencyRequest, DependencyUpdate, LockfileRules } from '../contract';
import type { Draft } from '../draft';
import type { Prepared } from '../setup/prepared';
import { createStage, failureOf, type Stage } from '../stage';
import { dependencyTreeOf } from './dependency-tree';
import { reviewLockfiles } from './hand-edits';
import { installDependencies } from './install-dependencies';
import { describeFailure, manifestsIn, relock } from './relock';

export interface UpdateRequest extends DependencyRequest {
  stage: Stage;
  draft: Draft;
  /** The base's. */
  prepared: Prepared | undefined;
  rules: LockfileRules | undefined;
  signal: AbortSignal;
}

/** Locks a draft and installs its dependencies. `next` has the writer's files over the new installation. */
export async function update(request: UpdateRequest): Promise<{ result: DependencyUpdate; next?: Stage }> {
  const { stage, prepared: onBase, upgrade = [], refuseWrite, rules, signal } = request;
  const { ground, head, hide } = stage;
  const before = await dependencyTreeOf(ground.base, head);
  const asked = await dependencyTreeOf(ground.base, request.draft);
  const edited = manifestsIn(asked).filter((path) => asked.files.get(path) !== before.files.get(path));
  const reason = edited.map((path) => refuseWrite?.(path)).find(Boolean);
  if (reason) return { result: { outcome: 'refused', reason } };

  const { setup } = ground.environment;
  const reviewed = await reviewLockfiles(request.draft, { base: ground.base, start: head, setup, upgrade, rules });
  const { handEdited } = reviewed.review;
  const objection = handEdited.length > 0 ? rules?.refuse(handEdited) : undefined;
  if (objection) return { result: { outcome: 'refused', reason: objection } };

  const relocked = await relock(reviewed.draft, {
    ground,
    prepared: onBase,
    head,
    hide,
    signal,
    upgrade,
    isFinal: false,
  });
  if ('failure' in relocked) return { result: { outcome: 'lock_failed', log: relocked.failure } };
  const { draft, lockfiles } = relocked;
  const refusal = lockfiles.map((path) => refuseWrite?.(path)).find(Boolean);
  if (refusal) return { result: { outcome: 'refused', reason: refusal } };

  const prepared = await installDependencies(ground, onBase, await dependencyTreeOf(ground.base, draft), signal);
  if (lockfiles.length === 0 && !stage.failure && prepared?.layers.home === stage.prepared?.layers.home) {
    return { result: { outcome: 'unchanged' } };
  }
  const next = await createStage({ ground, prepared, head: draft, hide, signal: stage.signal }, signal);
  try {
    await carryOver(stage, next, draft.ignored);
  } catch (error) {
    await next.remove();
    throw error;
  }
  const failure = failureOf(next);
  if (!failure) return { next, result: { outcome: 'installed', lockfiles } };
  return { next, result: { outcome: 'setup_failed', lockfiles, log: describeFailure(failure) } };
}

/** What the writer made and no commit holds: /tmp, and files that git ignores. */
async function carryOver({ bench: from }: Stage, { bench: to }: Stage, ignored: readonly string[]): Promise<void> {
  if (ignored.length > 0) {
    const mounts: Mount[] = [{ kind: 'write', from: join(to.folder, 'tmp'), at: '/tmp' }];
    await from.own('tar -cf /tmp/carried.tar --no-recursion --null -T -', { stdin: joinNul(ignored), mounts });
    await to.own('tar -xf /tmp/carried.tar', { mounts });
  }
  await rename(join(to.folder, 'tmp'), join(to.folder, 'setup-tmp'));
  await rename(join(from.folder, 'tmp'), join(to.folder, 'tmp'));
}
