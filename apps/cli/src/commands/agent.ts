import { EXIT, readTextFile, Refusal } from '@andon/home';
import { requireLinux } from '@andon/host/platform';
import type { AgentOptions } from '@andon/standalone-agent';
import { AGENT_EXIT } from '@andon/standalone-agent/exit-codes';
import type { Command } from 'commander';
import { interruptSignal } from '../signals';
import { note, printJson } from '../terminal/output';
import { shellWord } from '../terminal/text';
import { counted, dollars } from '../terminal/units';
import { command, filled, type JsonOption, wholeNumber } from './define';

const SECONDS_A_DAY = 86_400;

/** Here 2 means a timeout, so what other commands refuse with 2 gets 5. */
function asBadArguments(error: unknown): never {
  const isUsage = error instanceof Refusal && error.exitCode === EXIT.usage;
  throw isUsage ? new Refusal(error.code, error.message, AGENT_EXIT.usage) : error;
}

async function ask(roleName: string, options: AgentOptions & JsonOption): Promise<Refusal | undefined> {
  requireLinux();
  const { readRequest, callAgent } = await import('@andon/standalone-agent');
  const request = await readRequest(roleName, options, {
    env: process.env,
    note,
    readPrompt: () => (process.stdin.isTTY ? undefined : readTextFile('-', 'prompt')),
    onHiddenText: ({ comments, characters }) =>
      note(
        `Note: ${counted(comments, 'hidden part')} and ${counted(characters, 'invisible character')} were removed from the prompt.`,
      ),
  });
  const { agent, answer, refusal, usage, patch } = await callAgent({
    ...request,
    signal: interruptSignal('The agent was stopped.'),
    // That one is reported before every model call.
    onActivity: (activity) => void (activity === 'thinking' || note(`  ${activity}`)),
  });

  const { role } = request;
  const { name, model, executor } = agent;
  const costUsd = usage.costMicroUsd / 1e6;
  note(`${name} (${model}) cost ${dollars(costUsd, usage.estimated)}.`);
  if (patch) {
    const files = counted(patch.files.length, 'file');
    note(
      `It changed ${files}, which nothing has verified or reviewed. Read the patch, then: git apply ${shellWord(patch.file)}`,
    );
  }
  if (patch?.lockfilesStale) note('The lockfiles could not be updated to match the manifests. Do that yourself.');
  if (refusal) return refusal;
  const details = { role, agent: name, executor, model, costUsd, costEstimated: usage.estimated, patch: patch ?? null };
  printJson(options.json ? { answer, ...details } : answer);
  return undefined;
}

export const agent: Command = command('agent', 'Ask one agent, with the prompt on standard input', {
  more:
    "It prints the answer as JSON. The agent has its role's tools, in the sandbox, on a commit of the repository. " +
    "A writer's work is saved as a patch, and your checkout stays as it is. Exit codes: 0 answered, 1 the agent failed, " +
    '2 timed out, 3 could not start, 4 another model answered, 5 bad arguments, 6 rate or usage limit.',
  examples: ['git diff main | andon agent SECURITY', 'andon agent IMPLEMENT --patch fix.patch < ticket.md'],
})
  .argument('<role>', 'such as TRIAGE, SPEC, IMPLEMENT, SECURITY or FOREMAN')
  .option('--repo <dir|url>', 'the repository (default: the current folder)', filled)
  .option('--base <ref>', "the commit that the agent sees (default: HEAD, or a remote's default branch)", filled)
  .option('--agent <name>', "an installed agent of that role (default: the role's own)", filled)
  .option('--model <name>', "a model, or a tier such as auto-fast (default: the agent's)", filled)
  .option('--executor <name>', "such as codex (default: the agent's, else that of config.yaml)", filled)
  .option(
    '--timeout <seconds>',
    'the time that the agent has (default: limits.stepMinutes)',
    wholeNumber(1, SECONDS_A_DAY),
  )
  .option('--patch <file>', "a new file for a writer's work (default: one in Andon's home)", filled)
  .option('--json', 'print the model, the cost and the patch beside the answer')
  .action(async (role: string, options: AgentOptions & JsonOption) => {
    const refusal = await ask(role, options).catch(asBadArguments);
    if (refusal) throw refusal;
  });
