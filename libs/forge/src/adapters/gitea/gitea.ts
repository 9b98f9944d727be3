import type { ForgeRepository } from '@andon/run';
import picomatch from 'picomatch';
import { z } from 'zod';
import type { Comment, FailedCheck, InlineComment, Issue, IssueEvent, LastEdit, Pull, Review } from '../../forge';
import { ForgeError, unlessMissing } from '../../forge-error';
import { lastEditOnGitea } from './edits';
import * as reply from '../../rest/replies';
import { fixedToken } from '../../rest/client';
import { areWorthWaitingFor, encodePath, RestForge, WRITERS } from '../../rest/rest-forge';

const STATES: Record<string, Review['state'] | undefined> = {
  APPROVED: 'approved',
  REQUEST_CHANGES: 'changes_requested',
  COMMENT: 'commented',
};

const OTHER_CHANGES = ['label', 'assignees', 'milestone', 'project'];
const NOT_OF_AN_ORGANISATION = 405;

/** A team shows its members only to its own. */
const unlessClosedTeam = (error: ForgeError): undefined =>
  /must be a team member/i.test(error.message) ? undefined : unlessMissing(error);

const review = reply.reviewFields.extend({ dismissed: z.boolean(), comments_count: z.int() });
const status = reply.statusFields.extend({ status: z.string() });
const job = z.object({ id: z.number(), html_url: reply.optionalText });
const isJob = (url: string): boolean => url.includes('/actions/runs/');

/** Gitea and Forgejo. */
export class Gitea extends RestForge {
  constructor(repository: ForgeRepository, env: NodeJS.ProcessEnv) {
    const token = env.GITEA_TOKEN?.trim();
    if (!token) throw new ForgeError('refused', 'Set GITEA_TOKEN.');
    super(repository, fixedToken(token), { size: { limit: 50 }, hasLinks: false }, env);
  }

  async isProtected(branch: string): Promise<boolean> {
    const found = await this.rest
      .one(z.object({ protected: z.boolean(), user_can_push: z.boolean() }), 'GET ~/branches/{+branch}', { branch })
      .catch(unlessMissing);
    if (found) return found.protected && !found.user_can_push;
    // The first rule that matches applies. One that lets only some push is left for the push itself to try.
    const rule = z.object({ rule_name: z.string(), enable_push: z.boolean() });
    const rules = await this.rest.one(z.array(rule), 'GET ~/branch_protections');
    return rules.find(({ rule_name }) => picomatch.isMatch(branch, rule_name))?.enable_push === false;
  }

  async fileUrl(commit: string, path: string): Promise<string> {
    return `${(await this.info()).webUrl}/raw/commit/${commit}/${encodePath(path)}`;
  }

  issues({ author, since }: { author?: string; since?: Date }): Promise<Issue[]> {
    return this.openIssues({ type: 'issues', created_by: author, since: since?.toISOString() });
  }

  async events(number: number): Promise<IssueEvent[]> {
    const entry = z.object({
      id: z.number(),
      type: z.string(),
      created_at: z.string(),
      body: reply.optionalText,
      user: reply.user,
      label: z.object({ name: z.string() }).nullish(),
    });
    const timeline = await this.rest.all(entry, 'GET ~/issues/{number}/timeline', { number });
    return timeline.flatMap(({ id, type, body, label, user, created_at }): IssueEvent[] => {
      const act = { id, createdAt: created_at, ...user };
      // The body tells putting on from taking off.
      if (type === 'label' && body === '1') return [{ ...act, kind: 'label', label: label?.name }];
      if (type === 'change_title') return [{ ...act, kind: 'rename' }];
      return OTHER_CHANGES.includes(type) ? [{ ...act, kind: 'other' }] : [];
    });
  }

  async lastEdit(number: number, text: Issue | Comment): Promise<LastEdit> {
    if (!(await this.info()).isPublic) return 'unknown';
    return lastEditOnGitea(this.rest, this.repository, number, text);
  }

  async findPull(branch: string): Promise<Pull | undefined> {
    const pulls = await this.rest.all(reply.pull, 'GET ~/pulls', { state: 'all', poster: await this.self() });
    return pulls.find(({ ownBranch }) => ownBranch === branch);
  }

  async reviews(number: number): Promise<Review[]> {
    return (await this.submittedReviews(number)).map(({ comments: _comments, ...found }) => found);
  }

  async inlineComments(number: number): Promise<InlineComment[]> {
    const fields = reply.commentFields.extend({ path: z.string(), position: z.int(), original_position: z.int() });
    const comments: InlineComment[] = [];
    for (const { id, state, comments: count } of await this.submittedReviews(number)) {
      if (count === 0 || state === 'dismissed') continue;
      const route = 'GET ~/pulls/{number}/reviews/{id}/comments';
      for (const found of await this.rest.one(z.array(fields), route, { number, id })) {
        const line = found.position || found.original_position || null;
        comments.push({ ...reply.commentOf(found), path: found.path, line });
      }
    }
    return comments;
  }

  async failedChecks(commit: string): Promise<FailedCheck[]> {
    const statuses = await this.rest.all(status, 'GET ~/commits/{commit}/status', { commit }, 'statuses');
    const failed = statuses.filter((found) => found.status === 'failure' || found.status === 'error');
    const isPending = statuses.some((found) => found.status === 'pending');
    const failedAt = failed.map((found) => found.updated_at);
    if (areWorthWaitingFor(isPending, failedAt)) return [];
    const jobs = failed.some(({ target_url }) => isJob(target_url)) ? await this.jobsOf(job, commit) : [];
    const checks = failed.map(async ({ context, description, target_url }) => {
      const found = isJob(target_url)
        ? jobs.find(({ html_url, pageUrl }) => html_url.endsWith(target_url) || pageUrl.endsWith(target_url))
        : undefined;
      if (!found) return { name: context, url: target_url, log: description };
      const log = `${description}\n${await this.jobLog(found.id)}`;
      return { name: context, url: found.html_url || found.pageUrl, log };
    });
    return Promise.all(checks);
  }

  /** Gitea answers `read` for the members of a team whose write access is set unit by unit, as it is by default. */
  protected override async askAboutWriting(login: string): Promise<boolean> {
    if (await super.askAboutWriting(login)) return true;
    const teams = await this.rest
      .one(z.array(z.object({ id: z.number(), units_map: z.record(z.string(), z.string()) })), 'GET ~/teams')
      .catch((error: ForgeError) => {
        if (error.status === NOT_OF_AN_ORGANISATION) return [];
        throw error;
      });
    for (const { id, units_map: units } of teams) {
      if (!WRITERS.includes(units['repo.code'] ?? 'none')) continue;
      if (await this.rest.one(z.object({}), 'GET /teams/{id}/members/{login}', { id, login }).catch(unlessClosedTeam))
        return true;
    }
    return false;
  }

  private async submittedReviews(number: number): Promise<(Review & { comments: number })[]> {
    const reviews = await this.rest.all(review, 'GET ~/pulls/{number}/reviews', { number });
    return reviews.flatMap((found, index) => {
      const state = STATES[found.state];
      // Gitea also marks a review as dismissed when its author gives a newer verdict.
      const isSuperseded = reviews
        .slice(index + 1)
        .some((later) => later.user.login === found.user.login && /^(APPROVED|REQUEST_CHANGES)$/.test(later.state));
      const comment = reply.commentOf({ ...found, created_at: found.submitted_at });
      return state
        ? { ...comment, state: found.dismissed && !isSuperseded ? 'dismissed' : state, comments: found.comments_count }
        : [];
    });
  }
}
