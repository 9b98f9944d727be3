import { asRefusal, EXIT, homeOf, Refusal } from '@andon/home';
import type { LaunchReport } from '@andon/host';
import { Command } from 'commander';
import { once } from 'node:events';
import { closeSync } from 'node:fs';
import { LOADERS } from '../service-loaders';
import { boundShutdown, untilSignalled } from '../signals';
import { note } from '../terminal/output';

const START_TIMEOUT_MS = 120_000;

// The command that started the stack may have been interrupted, and then nobody listens.
const report = (message: LaunchReport): Promise<unknown> =>
  new Promise((sent) => process.send?.(message, undefined, undefined, sent));

const log = (text: string): void =>
  note(JSON.stringify({ level: 'info', time: new Date(), pid: process.pid, msg: text }));

/** The process of a stack in the background. Only `launchStack` starts it. */
export const host: Command = new Command('host').argument('<plan>').action(async (planJson: string) => {
  if (!process.send) throw new Refusal('bad_usage', 'This command is internal. Use `andon up --detach`.');
  const signalled = untilSignalled();
  const orphaned = process.connected ? once(process, 'disconnect') : Promise.resolve();
  const deadline = setTimeout(() => {
    log('The stack did not start in time.');
    process.exit(EXIT.failed);
  }, START_TIMEOUT_MS);

  const [{ hostStack }, { CHANGE_LOCK_FD, planSchema }] = await Promise.all([
    import('@andon/host/hosted-stack'),
    import('@andon/host'),
  ]);
  const plan = planSchema.parse(JSON.parse(planJson));
  const stack = await hostStack(homeOf(process.env), process.env, plan, LOADERS).catch(async (error: unknown) => {
    const { code, message, exitCode } = asRefusal(error);
    await report({ code, message, exitCode });
    throw error;
  });
  clearTimeout(deadline);
  closeSync(CHANGE_LOCK_FD);
  log(`Started, as process ${process.pid}.`);
  await report({ stack: stack.record });

  try {
    const demoEnded = plan.mode === 'demo' ? [orphaned.then(() => 'the demo ended')] : [];
    log(`Stopping: ${await Promise.race([signalled, stack.ended, ...demoEnded])}.`);
  } finally {
    boundShutdown();
    await stack.stop();
  }
});
