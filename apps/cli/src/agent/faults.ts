import { Refusal } from '@andon/home';
import type { ReasonCode } from '@andon/run';
import { SandboxUnavailableError } from '@andon/sandbox';
import { describeCommands, type Reply } from '@andon/step';
import type { Texts } from '@andon/store';
import { SetupFailedError } from '@andon/workspace';
import { AGENT_EXIT } from './exit-codes';

const MOST_OUTPUT_CHARACTERS = 2000;
const EXITS: Partial<Record<ReasonCode, number>> = {
  executor_unavailable: AGENT_EXIT.cannotStart,
  login_expired: AGENT_EXIT.cannotStart,
  wrong_model: AGENT_EXIT.wrongModel,
};

export async function refusalOfFault(
  { fault, ranOutOfTime }: Extract<Reply<unknown>, { fault: unknown }>,
  texts: Texts,
): Promise<Refusal> {
  const read = async (detail?: string): Promise<string> => (detail ? (await texts.readReport(detail)).summary : '');
  if (fault.outcome === 'limited') {
    const when = fault.retryAfterMs ? `in ${Math.ceil(fault.retryAfterMs / 1000)} seconds` : 'later';
    return new Refusal('limited', `${await read(fault.detail)} Try again ${when}.`, AGENT_EXIT.limited);
  }
  const { code = 'agent_failed', detail } = fault.reason ?? {};
  const cause = await read(detail);
  // A run has one code for both ways in which an agent fails.
  if (ranOutOfTime) {
    const remedied = cause.replace(/within \S+ seconds\. Raise /, 'in time. Raise --timeout, or ');
    return new Refusal('timed_out', remedied, AGENT_EXIT.timedOut);
  }
  return new Refusal(code, cause, EXITS[code] ?? AGENT_EXIT.failed);
}

/** Gives any other error back as it is. */
export function refusalOfWorkspace(error: unknown, clear: (text: string) => string): unknown {
  if (error instanceof SandboxUnavailableError) {
    return new Refusal('sandbox_unavailable', error.message, AGENT_EXIT.cannotStart);
  }
  if (!(error instanceof SetupFailedError)) return error;
  const output = clear(describeCommands(error.result.commands.slice(-1))).slice(-MOST_OUTPUT_CHARACTERS);
  const message = `${output}\n${error.message} Mend the cause, or list working commands under \`setup\` in andon.yaml.`;
  return new Refusal('setup_failed', message, AGENT_EXIT.cannotStart);
}
