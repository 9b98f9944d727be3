import type { Api } from '@andon/client';
import type { Refusal } from '@andon/home';
import { prepareHome } from '@andon/host';
import type { RunView } from '@andon/protocol';
import { type Artifacts, NO_USAGE, type Usage } from '@andon/run';
import { knownSecrets, Secrets } from '@andon/secrets';
import { Credentials } from '@andon/service';
import { Agents, extractGuidance, Job } from '@andon/step';
import { Texts } from '@andon/store';
import { isWriter } from '@andon/workflow';
import { type Workspace, Workspaces } from '@andon/workspace';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { exactPatch } from '@andon/host/exact-patch';
import { withIntake } from '@andon/host/repository';
import { badArguments } from './exit-codes';
import { refusalOfFault, refusalOfWorkspace } from './faults';
import { folderArtifacts } from './folder-artifacts';
import { judgePatch } from './judge-patch';
import { loneRun } from './lone-run';
import { questionOf } from './question';
import type { AgentRequest } from './request';
import { staffCall } from './staff-call';

export interface Call extends AgentRequest {
  /** Where a writer's work goes, in place of a file in the home. */
  patchFile?: string;
  signal: AbortSignal;
  onActivity(activity: string): void;
}

export interface Ending {
  reply: { answer: unknown } | { refusal: Refusal };
  agent: { name: string; model: string; executor: string };
  usage: Usage;
  /** Unset if nothing was written. Unfinished work is saved too. */
  patch?: { file: string; files: string[]; lockfilesStale: boolean };
}

async function savePatch(
  call: Call,
  job: Job,
  workspace: Workspace,
  { artifacts, secrets }: { artifacts: Artifacts; secrets: Secrets },
): Promise<{ patch?: Ending['patch']; refusal?: Refusal }> {
  const { run } = job;
  let refusal: Refusal | undefined;
  const { commit, bundle, diff, lockFailure } = await workspace.snapshot('', async (change, read) => {
    refusal = await judgePatch({ job, role: call.role, secrets }, change, read);
  });
  if (diff.files.length === 0) return {};
  const file = resolve(call.patchFile ?? join(call.home.root, 'patches', `${run.id.replace('run', 'agent')}.patch`));
  const patch = await exactPatch(artifacts as Api, { source: run.source } as RunView, { commit, bundle });
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, patch);
  const files = diff.files.map(({ path }) => path);
  return { patch: { file, files, lockfilesStale: lockFailure !== undefined }, refusal };
}

async function requireGuidance({ run }: Job, workspaces: Workspaces): Promise<void> {
  const { guidance } = run.settings.project;
  if (!guidance) return;
  const extracted = extractGuidance((await workspaces.readFile(run.source, guidance.file)) ?? '', guidance.sections);
  if ('text' in extracted) return;
  const missing = extracted.missing.join('", "');
  throw badArguments(`andon.yaml names guidance that is not committed: "${missing}" in ${guidance.file}. Mend either.`);
}

async function callWith(call: Call, artifacts: Artifacts, secrets: Secrets): Promise<Ending> {
  const { env } = process;
  const texts = new Texts(artifacts, secrets);
  const workspaces = new Workspaces({ cacheDir: call.home.cache, artifacts });
  const source = await withIntake(() => call.repository.store([], artifacts));
  const tree = { files: await workspaces.listFiles(source), read: (path: string) => workspaces.readFile(source, path) };
  const { agent, executor } = await staffCall(call, tree, env);
  const run = await loneRun(call, { agent, executor, source, texts, tree });
  const preparation = new Job(run, call.signal, () => undefined);
  await requireGuidance(preparation, workspaces);

  const { role } = call;
  const agents = new Agents(new Credentials(env), secrets, texts, workspaces);
  return agents.inWorkspace(preparation, async (workspace) => {
    // The agent's time starts once setup has ended.
    const limits = { ...run.settings.limits, stepMinutes: call.timeoutMs / 60_000 };
    const job: Job = new Job({ ...run, settings: { ...run.settings, limits } }, call.signal, () =>
      call.onActivity(secrets.clearKnown(job.progress.activity)),
    );
    const reply = await agents.askIn(workspace, job, questionOf(run, role, call.prompt));
    call.signal.throwIfAborted();
    const { patch, refusal } = isWriter(role) ? await savePatch(call, job, workspace, { artifacts, secrets }) : {};
    const guarded = (answer: unknown): Ending['reply'] => (refusal ? { refusal } : { answer });
    return {
      reply: 'fault' in reply ? { refusal: await refusalOfFault(reply, texts) } : guarded(reply.answer),
      agent: { name: agent.name, model: agent.model, executor },
      usage: job.trace.usage ?? NO_USAGE,
      patch,
    };
  });
}

/** Asks one agent as a step would, in this process and on a throwaway layer over the commit. */
export async function callAgent(call: Call): Promise<Ending> {
  prepareHome(call.home);
  const folder = await mkdtemp(join(call.home.root, 'agent-'));
  const secrets = new Secrets(knownSecrets(process.env, []));
  try {
    return await callWith(call, folderArtifacts(folder), secrets);
  } catch (error) {
    throw call.signal.aborted ? call.signal.reason : refusalOfWorkspace(error, secrets.clearKnown);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
