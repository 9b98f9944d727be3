import { type Home, Refusal } from '@andon/home';
import { isIdle } from './ensure';
import { changesBetween, fingerprintOf } from './fingerprint';
import { LOOPBACK } from '../services/listen';
import { recordStack, runningStack, type StackPlan, type StackRecord } from './record';
import { stopStack } from './stop';

function serves(home: Home, env: NodeJS.ProcessEnv, stack: StackRecord, plan: StackPlan): boolean {
  return (
    plan.mode === 'detached' &&
    [0, Number(stack.url && new URL(stack.url).port)].includes(plan.port) &&
    (stack.plan.host ?? LOOPBACK) === (plan.host ?? LOOPBACK) &&
    stack.plan.without.join() === plan.without.join() &&
    changesBetween(stack.fingerprint, fingerprintOf(home, env)).length === 0
  );
}

/**
 * Deals with a stack that already runs when `andon up` is asked for one: returns it if it is what was asked for, and
 * else stops it if nothing would notice. Call it under the change lock.
 */
export async function adoptOrStop(
  home: Home,
  env: NodeJS.ProcessEnv,
  plan: StackPlan,
  note: (text: string) => void,
): Promise<StackRecord | undefined> {
  const stack = runningStack(home);
  if (!stack) return undefined;

  if (serves(home, env, stack, plan)) {
    if (stack.plan.mode === 'on-demand') recordStack(home, { ...stack, plan });
    return runningStack(home);
  }
  const inForeground = stack.plan.mode === 'foreground';
  if (inForeground || !(await isIdle(home, stack))) {
    const state = inForeground ? 'in the foreground' : 'and is busy';
    const remedy = 'Stop it first with `andon down`, which loses no run.';
    throw new Refusal(
      'stack_running',
      `A stack already runs for ${home.root} ${state} (process ${stack.pid}). ${remedy}`,
    );
  }
  note('Replacing the idle stack that was running.');
  await stopStack(home, stack);
  return undefined;
}
