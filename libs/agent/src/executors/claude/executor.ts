import { findProgram } from '../../cli/program';
import { withResources } from '../../cli/resources';
import { Session } from '../../cli/session';
import { serveTools } from '../../cli/tool-server';
import { apiKeyOf, type RunAgent } from '../adapter';
import { API_KEY } from '../anthropic/api-key';
import { CliBudget } from './budget';
import { loginOf, NO_CLAUDE, tooOld } from './installation';
import { prepareInvocation } from './invocation';
import { Supervisor } from './supervisor';

export const run: RunAgent = async (tracker, { env }) => {
  const program = await findProgram('claude', env);
  if (!program) return { kind: 'unavailable', message: NO_CLAUDE };
  const outdated = await tooOld(program, env, tracker.signal);
  if (outdated) return { kind: 'unavailable', message: outdated };
  const budget = new CliBudget(tracker);
  const overBudget = await budget.approveNextCall();
  if (overBudget) return overBudget;

  // A key overrides a login, so the CLI gets one only when it says that it has no login.
  const key = apiKeyOf(env, API_KEY);
  const apiKey = key && (await loginOf(program, env, tracker.signal)).state === 'signed_out' ? key : undefined;

  return withResources(async (folder, hold) => {
    const supervisor = new Supervisor(new Session(tracker), budget);
    const server = hold(await serveTools(tracker.call.toolbox.definitions, supervisor.useTool));
    const launch = { program, env, apiKey, folder, server, maxOutputTokens: budget.maxOutputTokens };
    return supervisor.run(await prepareInvocation(tracker, launch));
  });
};
