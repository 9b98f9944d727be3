import type { ForgeRepository } from '@andon/run';
import { z } from 'zod';
import type { Comment, FailedCheck, InlineComment, Issue, IssueEvent, LastEdit, Pull, Review } from '../../forge';
import { ForgeError } from '../../forge-error';
import { lastEditOnGitHub } from './edits';
import { blocksPush } from './rules';
import { gitHubTokens } from './tokens';
import { tailOf } from '../../rest/job-log';
import * as reply from '../../rest/replies';
import { areWorthWaitingFor, encodePath, RestForge } from '../../rest/rest-forge';

const STATES: Record<string, Review['state'] | undefined> = {
  APPROVED: 'approved',
  CHANGES_REQUESTED: 'changes_requested',
  COMMENTED: 'commented',
  DISMISSED: 'dismissed',
};
const ACTIONS = 'github-actions';
const KINDS: Record<string, IssueEvent['kind'] | undefined> = {
  labeled: 'label',
  renamed: 'rename',
  unlabeled: 'other',
  milestoned: 'other',
};

const line = z.int().nullish();
const job = z.object({
  id: z.number(),
  name: z.string(),
  status: z.string(),
  conclusion: z.string().nullable(),
  completed_at: reply.optionalText,
  html_url: reply.optionalText,
});
const checkRun = job.extend({
  app: z.object({ slug: reply.optionalText }).nullable(),
  output: z.object({ title: reply.optionalText, summary: reply.optionalText, text: reply.optionalText }),
});
const status = reply.statusFields.extend({ state: z.string() });

/** GitHub and GitHub Enterprise Server. */
export class GitHub extends RestForge {
  constructor(repository: ForgeRepository, env: NodeJS.ProcessEnv) {
    super(repository, gitHubTokens(repository, env), { size: { per_page: 100 }, hasLinks: true }, env);
  }

  isProtected(branch: string): Promise<boolean> {
    return blocksPush(this.rest, branch);
  }

  async fileUrl(commit: string, path: string): Promise<string> {
    return `${(await this.info()).webUrl}/raw/${commit}/${encodePath(path)}`;
  }

  issues({ author, since }: { author?: string; since?: Date }): Promise<Issue[]> {
    return this.openIssues({ creator: author, since: since?.toISOString() });
  }

  async events(number: number): Promise<IssueEvent[]> {
    const event = z.object({
      id: z.number(),
      event: z.string(),
      created_at: z.string(),
      actor: reply.user,
      label: z.object({ name: reply.optionalText }).optional(),
    });
    const events = await this.rest.all(event, 'GET ~/issues/{number}/events', { number });
    return events.flatMap(({ id, event: name, label, actor, created_at }) => {
      const kind = KINDS[name];
      return kind ? { id, kind, label: label?.name, createdAt: created_at, ...actor } : [];
    });
  }

  lastEdit(_number: number, text: Issue | Comment): Promise<LastEdit> {
    return lastEditOnGitHub(this.rest, this.repository, text);
  }

  async findPull(branch: string): Promise<Pull | undefined> {
    const head = `${this.repository.name.split('/')[0]}:${branch}`;
    const pulls = await this.rest.all(reply.pull, 'GET ~/pulls', { head, state: 'all' });
    return pulls.find(({ ownBranch }) => ownBranch === branch);
  }

  async reviews(number: number): Promise<Review[]> {
    const reviews = await this.rest.all(reply.reviewFields, 'GET ~/pulls/{number}/reviews', { number });
    return reviews.flatMap((found) => {
      const state = STATES[found.state];
      return state ? { ...reply.commentOf({ ...found, created_at: found.submitted_at }), state } : [];
    });
  }

  async inlineComments(number: number): Promise<InlineComment[]> {
    const fields = reply.commentFields.extend({
      path: z.string(),
      line,
      original_line: line,
      pull_request_review_id: z.number().nullable(),
    });
    const [comments, reviews] = await Promise.all([
      this.rest.all(fields, 'GET ~/pulls/{number}/comments', { number }),
      this.reviews(number),
    ]);
    const submitted = new Set(reviews.filter(({ state }) => state !== 'dismissed').map(({ id }) => id));
    return comments
      .filter(({ pull_request_review_id: review }) => review === null || submitted.has(review))
      .map((found) => ({
        ...reply.commentOf(found),
        path: found.path,
        line: found.line ?? found.original_line ?? null,
      }));
  }

  async failedChecks(commit: string): Promise<FailedCheck[]> {
    const [runs, statuses] = await Promise.all([
      this.checkRuns(commit),
      this.rest.all(status, 'GET ~/commits/{commit}/status', { commit }, 'statuses'),
    ]);
    const failedRuns = runs.filter(({ conclusion }) => conclusion === 'failure' || conclusion === 'timed_out');
    const failedStatuses = statuses.filter(({ state }) => state === 'failure' || state === 'error');
    const isPending =
      runs.some((run) => run.status !== 'completed') || statuses.some(({ state }) => state === 'pending');
    const failedAt = [...failedRuns.map((run) => run.completed_at), ...failedStatuses.map((found) => found.updated_at)];
    if (areWorthWaitingFor(isPending, failedAt)) return [];
    const logged = failedRuns.map(async (run) => ({ name: run.name, url: run.html_url, log: await this.logOf(run) }));
    const reported = failedStatuses.map(({ context: name, target_url: url, description: log }) => ({ name, url, log }));
    return [...(await Promise.all(logged)), ...reported];
  }

  /** A fine-grained token cannot be given the right to read checks, and sees only those of Actions. */
  private async checkRuns(commit: string): Promise<z.output<typeof checkRun>[]> {
    try {
      return await this.rest.all(checkRun, 'GET ~/commits/{commit}/check-runs', { commit }, 'check_runs');
    } catch (error) {
      if (!(error instanceof ForgeError) || error.kind !== 'refused') throw error;
      const jobs = await this.jobsOf(job, commit);
      return jobs.map((found) => ({ ...found, app: { slug: ACTIONS }, output: { title: '', summary: '', text: '' } }));
    }
  }

  /** An Actions job has the id of its check run. */
  private async logOf({ id, app, output }: z.output<typeof checkRun>): Promise<string> {
    const log = app?.slug === ACTIONS ? await this.jobLog(id) : '';
    return [output.title, tailOf(output.summary), tailOf(output.text), log].filter(Boolean).join('\n');
  }
}
