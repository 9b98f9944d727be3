import { EXIT, type Home, Refusal } from '@andon/home';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileOf } from './files';
import { isAlive, signal } from './process-identity';
import type { StackRecord } from './record';

const GRACE_MS = 30_000;

async function ends(stack: StackRecord): Promise<boolean> {
  const deadline = Date.now() + GRACE_MS;
  while (isAlive(stack) && Date.now() < deadline) await sleep(20);
  return !isAlive(stack);
}

/** Call it under the change lock. */
export async function stopStack(home: Home, stack: StackRecord): Promise<void> {
  signal(stack, 'SIGTERM');
  // A suspended process does not act on SIGTERM.
  signal(stack, 'SIGCONT');
  if (await ends(stack)) return;
  signal(stack, 'SIGKILL');
  if (await ends(stack)) return;
  throw new Refusal(
    'stack_stuck',
    `The stack (process ${stack.pid}) did not stop. See ${fileOf(home, 'log')}.`,
    EXIT.failed,
  );
}
