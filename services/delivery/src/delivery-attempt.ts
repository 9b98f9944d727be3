import { connectForge } from '@andon/forge';
import { type Remote, withRemote } from '@andon/git';
import { listPaths, touchedPaths } from '@andon/guards';
import { homeOf } from '@andon/home';
import type { StepResult, Target } from '@andon/run';
import { Credentials } from '@andon/service';
import { changeOf, stopped, type Job } from '@andon/step';
import { ArtifactStore, Texts } from '@andon/store';
import { Workspaces } from '@andon/workspace';
import { Injectable } from '@nestjs/common';
import { planDelivery, endedTooSoon, type DeliveryPlan } from './delivery-plan';
import { PullRequests } from './pull-requests';

const refused = (message: string): StepResult => stopped({ code: 'delivery_failed', message });

/** One try at a delivery. Each begins by looking at the remote, so any of them can follow one that was cut off. */
@Injectable()
export class DeliveryAttempt {
  constructor(
    private readonly artifacts: ArtifactStore,
    private readonly credentials: Credentials,
    private readonly pullRequests: PullRequests,
    private readonly texts: Texts,
    private readonly workspaces: Workspaces,
  ) {}

  async perform(job: Job, target: Target): Promise<StepResult> {
    const { run, signal } = job;
    const change = changeOf(run);
    const env = await this.credentials.environment();
    const forge = await connectForge(target, env);
    const login = (): Promise<Record<string, string>> => forge.gitLogin(target.url);

    job.report('reading the remote');
    const options = { url: target.url, cacheDir: homeOf(env).cache, login, artifacts: this.artifacts };
    return withRemote(options, async (remote) => {
      await remote.add(change);
      let pull = run.repair ? await forge.pull(run.repair.pullRequest.number) : await forge.findPull(run.branch);
      // An earlier try may have got this far, and people may have moved on since.
      const isThere = pull && (pull.head === change.commit || (await remote.holds(pull.head, change.commit)));
      if (!pull || !isThere) {
        const plan = await planDelivery(run, { target, forge, remote, pull });
        const record = { guard: 'remote_branches', examined: { branches: remote.heads.size } };
        if (plan.kind === 'refuse') {
          const refusal = refused(plan.why);
          job.guard({ ...record, refusal: refusal.reason });
          return refusal;
        }
        job.guard(record);
        if (plan.kind === 'merge') return this.merge(job, remote, plan);

        signal.throwIfAborted();
        job.report('pushing');
        await remote.push(change.commit, run.branch);
        signal.throwIfAborted();
        pull = pull ? await forge.pull(pull.number) : await this.pullRequests.open(run, forge, plan.baseBranch);
        if (pull.state !== 'open' && pull.head !== change.commit) return refused(endedTooSoon(pull));
      }
      const notes = await this.pullRequests.complete(run, { forge, remote, pull });
      const report = await this.texts.putReport({ summary: `${run.repair ? 'Updated' : 'Opened'} ${pull.url}` });
      const pullRequest = { number: pull.number, url: pull.url };
      return { outcome: 'passed', commit: change.commit, pullRequest, report, notes };
    });
  }

  private async merge(
    { run }: Job,
    remote: Remote,
    { tip, pushed, isAhead }: Extract<DeliveryPlan, { kind: 'merge' }>,
  ): Promise<StepResult> {
    const { commit } = changeOf(run);
    const { tree, conflicts } = await remote.merge(commit, pushed && isAhead ? [pushed, tip] : [tip]);
    if (tree === (await remote.treeOf(tip)))
      return refused('The base branch already holds this change, so nothing is left to deliver. Cancel the run.');
    const source = { ...(await remote.advance(run.source, tip)), parents: await remote.parentsOf(tip, pushed) };
    const merged = await remote.commit(source, tree, commit);
    const { text, files } = await this.workspaces.diff(source, merged);
    const diff = await this.texts.putDiff(text);
    const change = { ...merged, diff, files: touchedPaths(files), refused: false, conflicts };
    const news = isAhead ? `Someone has pushed to ${run.branch}` : 'The base branch has moved';
    const summary = conflicts
      ? `${news}, and that conflicts with the change in ${listPaths(conflicts)}.`
      : `${news}. The merge is verified and reviewed before it is pushed.`;
    return { outcome: 'merged', merge: { source, change }, report: await this.texts.putReport({ summary }) };
  }
}
