import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { apiKeyOf } from '../../api-key';
import type { Executor, Outcome } from '../../executor';
import { CallTracker } from '../../call-tracker';
import { findClaude, INSTALL_REMEDY, loginOf, NO_CLAUDE, tooOld } from './installation';
import { prepareInvocation } from './invocation';
import { CliBudget } from './budget';
import { Supervisor } from './supervisor';
import { serveTools } from '../../cli/tool-server';

export const createClaudeExecutor = (env: NodeJS.ProcessEnv): Executor => ({
  name: 'claude',
  run: (call) => CallTracker.perform(call, (work) => runClaude(work, env)),
});

async function runClaude<T>(work: CallTracker<T>, env: NodeJS.ProcessEnv): Promise<Outcome<T>> {
  const program = await findClaude(env);
  if (!program) return { kind: 'unavailable', message: `${NO_CLAUDE} ${INSTALL_REMEDY}` };
  const outdated = await tooOld(program, env, work.signal);
  if (outdated) return { kind: 'unavailable', message: outdated };
  const budget = new CliBudget(work);
  const overBudget = await budget.approveNextCall();
  if (overBudget) return overBudget;

  // A key overrides a login, so the CLI gets one only when it says that it has no login.
  const key = apiKeyOf(env);
  const apiKey = key && (await loginOf(program, env, work.signal)).state === 'signed_out' ? key : undefined;

  const supervisor = new Supervisor(work, budget);
  const folder = await realpath(await mkdtemp(join(tmpdir(), 'andon-claude-')));
  try {
    const server = await serveTools(work.call.toolbox.definitions, (name, input) => supervisor.useTool(name, input));
    try {
      const launch = { program, env, apiKey, folder, server, maxOutputTokens: budget.maxOutputTokens };
      return await supervisor.run(await prepareInvocation(work, launch));
    } finally {
      await server.close();
    }
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
