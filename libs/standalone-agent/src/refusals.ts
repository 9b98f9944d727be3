import type { Fault } from '@andon/agent';
import { Refusal } from '@andon/home';
import { SandboxUnavailableError } from '@andon/sandbox';
import type { Secrets } from '@andon/secrets';
import { describeCommands, FAULT_CODES } from '@andon/step/standalone';
import { SetupFailedError } from '@andon/workspace';
import { AGENT_EXIT } from './exit-codes';

const MOST_OUTPUT_CHARACTERS = 2000;
const EXITS: Partial<Record<Fault['kind'], number>> = {
  unavailable: AGENT_EXIT.cannotStart,
  login_expired: AGENT_EXIT.cannotStart,
  wrong_model: AGENT_EXIT.wrongModel,
};

export async function refusalOfFault(fault: Fault, secrets: Secrets): Promise<Refusal> {
  const cause = await secrets.clear(fault.message);
  if (fault.kind === 'limited') {
    const when = fault.retryAfterMs ? `in ${Math.ceil(fault.retryAfterMs / 1000)} seconds` : 'later';
    return new Refusal('limited', `${cause} Try again ${when}.`, AGENT_EXIT.limited);
  }
  if (fault.kind === 'over_budget')
    return new Refusal(
      'cost_budget',
      `${cause} Raise limits.runCostUsd or limits.dayCostUsd in config.yaml.`,
      AGENT_EXIT.failed,
    );
  // A run has one code for both ways in which an agent fails.
  if (fault.kind === 'timed_out') return new Refusal('timed_out', cause, AGENT_EXIT.timedOut);
  return new Refusal(FAULT_CODES[fault.kind], cause, EXITS[fault.kind] ?? AGENT_EXIT.failed);
}

/** Gives any other error back as it is. */
export function refusalOfWorkspace(error: unknown, secrets: Secrets): unknown {
  if (error instanceof SandboxUnavailableError)
    return new Refusal('sandbox_unavailable', error.message, AGENT_EXIT.cannotStart);
  if (!(error instanceof SetupFailedError)) return error;
  const output = secrets.clearKnown(describeCommands(error.result.commands.slice(-1))).slice(-MOST_OUTPUT_CHARACTERS);
  const message = `${output}\n${error.message} Fix the cause, or list working commands under \`setup\` in andon.yaml.`;
  return new Refusal('setup_failed', message, AGENT_EXIT.cannotStart);
}
