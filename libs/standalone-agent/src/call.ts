import { detectCommands } from '@andon/ecosystems';
import { isHidden, pathKindOf, testPathTest } from '@andon/guards';
import type { Refusal } from '@andon/home';
import { type Scratch, withScratch } from '@andon/host/scratch';
import type { Usage } from '@andon/run';
import { knownSecrets, Secrets } from '@andon/secrets';
import { askAgent, readGuidance, refusePath, renderPrompt, systemPrompt } from '@andon/step/standalone';
import * as workflow from '@andon/workflow';
import { randomBytes } from 'node:crypto';
import { join, resolve } from 'node:path';
import type { ZodType } from 'zod';
import { resolveAgent } from './choose-agent';
import { badArguments } from './exit-codes';
import { type SavedPatch, savePatch } from './patch';
import { refusalOfFault, refusalOfWorkspace } from './refusals';
import type { AgentRequest } from './request';

const TASK = 'You are asked outside a run, so the ticket and the repository are all that there is. Do your part.';
const TIMED_OUT = 'The agent did not finish in time. Raise --timeout, or limits.stepMinutes in config.yaml.';
const ANSWER_SCHEMAS: Partial<Record<workflow.Role, ZodType>> = {
  TRIAGE: workflow.triageAnswerSchema,
  SPEC: workflow.planAnswerSchema,
  DIAGNOSE: workflow.diagnosisAnswerSchema,
  ACCEPT: workflow.acceptanceAnswerSchema,
  FOREMAN: workflow.gateAnswerSchema,
};

export interface Call extends AgentRequest {
  signal: AbortSignal;
  onActivity(activity: string): void;
}

export interface CallResult {
  agent: { name: string; model: string; executor: string };
  usage: Usage;
  answer?: unknown;
  /** Why the call failed, even if there is an answer. */
  refusal?: Refusal;
  /** Unset if nothing was written. Unfinished work is saved too. */
  patch?: SavedPatch;
}

async function callIn(scratch: Scratch, call: Call, secrets: Secrets): Promise<CallResult> {
  const { role, config, project, env, signal } = call;
  const { limits, sandbox, executors, prices } = config;
  const source = await call.repository.store([], scratch.artifacts);
  const tree = await scratch.treeOf(source);
  const agent = await resolveAgent(call, tree);
  const guidance = await readGuidance(scratch.workspaces, source, project);
  if ('missing' in guidance) {
    const missing = `"${guidance.missing.join('", "')}" in ${project.guidance?.file}`;
    throw badArguments(`andon.yaml names guidance that is not committed: ${missing}. Fix either.`);
  }

  const tools = workflow.grantTools(role, agent.tools);
  const detected = await detectCommands(tree);
  // Without these tools, nothing that setup installs could be run.
  const setup = tools.includes('run_command') || tools.includes('run_tests') ? (project.setup ?? detected.setup) : [];
  const protection = { protectedPaths: project.protectedPaths, allowProtected: [] };
  const kind = pathKindOf(role, testPathTest(project.testPaths));
  const instructions = {
    brief: await secrets.clear(agent.brief),
    skills: await Promise.all(agent.skills.map(async ({ name, text }) => ({ name, text: await secrets.clear(text) }))),
    guidance: guidance.text,
    commands: { setup, verify: project.verify ?? detected.verify },
    protection,
  };

  const id = randomBytes(5).toString('hex');
  const timeoutMs = Math.round(limits.stepMinutes * 60_000);
  const environment = {
    source,
    branch: `andon/run-${id}`,
    setup,
    services: project.services,
    env: project.env,
    sandbox,
    timeoutMs,
  };
  const workspace = await scratch.workspaces.open({ environment, hide: isHidden, signal });
  try {
    const result = await askAgent({
      runId: `run-${id}`,
      role,
      model: agent.model,
      effort: agent.effort,
      executor: agent.executor,
      executors,
      env,
      system: (held) => systemPrompt(role, held, instructions),
      prompt: renderPrompt([{ name: 'ticket', introduction: 'The ticket:', content: call.prompt }], TASK),
      answerSchema:
        ANSWER_SCHEMAS[role] ?? (workflow.isWriter(role) ? workflow.writerAnswerSchema : workflow.reviewAnswerSchema),
      access: {
        workspace,
        tools,
        secrets,
        checks: instructions.commands.verify,
        refuseWrite: (path) => refusePath(path, protection, kind),
      },
      prices,
      allowanceMicroUsd: Math.round(Math.min(limits.runCostUsd, limits.dayCostUsd) * 1e6),
      timeoutMs: call.options.timeout ? call.options.timeout * 1000 : timeoutMs,
      timeoutMessage: TIMED_OUT,
      signal,
      onProgress: ({ activity }) => call.onActivity(secrets.clearKnown(activity)),
    });
    signal.throwIfAborted();
    const file = resolve(call.options.patch ?? join(call.home.root, 'patches', `agent-${id}.patch`));
    const rules = { secrets, protection, kind };
    const saved = workflow.isWriter(role)
      ? await savePatch(workspace, { file, source, artifacts: scratch.artifacts }, rules)
      : {};
    const reply = result.kind === 'ok' ? { answer: result.answer } : { refusal: await refusalOfFault(result, secrets) };
    return { agent, usage: result.usage, ...saved, ...reply };
  } finally {
    await workspace.close();
  }
}

/** Asks one agent as a step would, in this process and on a throwaway layer over the commit. */
export function callAgent(call: Call): Promise<CallResult> {
  const secrets = new Secrets(knownSecrets(call.env, []));
  return withScratch(call, (scratch) => callIn(scratch, call, secrets)).catch((error: unknown) => {
    throw refusalOfWorkspace(error, secrets);
  });
}
