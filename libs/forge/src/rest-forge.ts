import type { ForgeRepository } from '@andon/run';
import { z, type ZodType } from 'zod';
import { webUrlOf } from './addresses';
import type { Comment, Facts, Issue, Pull } from './forge';
import { unlessMissing, type ForgeError } from './forge-error';
import * as reply from './replies';
import type { Rest } from './rest';

export const WRITERS = ['admin', 'write', 'owner'];
const MOST_LOG_CHARACTERS = 20_000;

/** The end of a log says why it failed. */
export const tailOf = (log: string): string =>
  log.length > MOST_LOG_CHARACTERS ? `[…]\n${log.slice(-MOST_LOG_CHARACTERS)}` : log;

const CHECKS_PATIENCE_MS = 30 * 60_000;

/** Some checks stay pending until a person acts. */
export const areWorthWaitingFor = (isPending: boolean, failedAt: readonly string[]): boolean =>
  isPending && !failedAt.some((time) => Date.now() - Date.parse(time) > CHECKS_PATIENCE_MS);

/** What GitHub and Gitea do alike. Answers are remembered, so an instance serves one piece of work. */
export abstract class RestForge {
  private readonly permissions = new Map<string, Promise<boolean>>();
  private knownFacts?: Facts;

  protected constructor(
    readonly repository: ForgeRepository,
    protected readonly rest: Rest,
    private readonly freshToken: () => Promise<string>,
  ) {}

  async facts(): Promise<Facts> {
    return (this.knownFacts ??= await this.rest.one(reply.facts, 'GET ~'));
  }

  canWrite(login: string): Promise<boolean> {
    const known = this.permissions.get(login) ?? this.askAboutWriting(login);
    this.permissions.set(login, known);
    return known;
  }

  /** `author_association` is not a permission, so it is never read. */
  protected async askAboutWriting(login: string): Promise<boolean> {
    const found = await this.rest
      .one(z.object({ permission: z.string() }), 'GET ~/collaborators/{login}/permission', { login })
      .catch(unlessMissing);
    return WRITERS.includes(found?.permission ?? 'none');
  }

  async gitLogin(url: string): Promise<Record<string, string>> {
    const { origin } = new URL(webUrlOf(this.repository));
    if (URL.parse(url)?.origin !== origin) return {};
    const basic = Buffer.from(`x-access-token:${await this.freshToken()}`).toString('base64');
    // No helper may store the token, and no redirect may carry it elsewhere.
    return {
      'credential.helper': '',
      'http.followRedirects': 'false',
      [`http.${origin}/.extraHeader`]: `Authorization: Basic ${basic}`,
    };
  }

  issue(number: number): Promise<Issue> {
    return this.rest.one(reply.issue, 'GET ~/issues/{number}', { number });
  }

  openIssue(title: string, body: string): Promise<Issue> {
    return this.rest.one(reply.issue, 'POST ~/issues', { title, body });
  }

  comments(number: number): Promise<Comment[]> {
    return this.rest.all(reply.comment, 'GET ~/issues/{number}/comments', { number });
  }

  async commentsSince(time: Date): Promise<{ number: number; body: string }[]> {
    const comments = await this.rest.all(reply.comment, 'GET ~/issues/comments', { since: time.toISOString() });
    return comments.flatMap(({ url, body }) => {
      const number = /\/(\d+)#[^/]*$/.exec(url)?.[1];
      return number ? { number: Number(number), body } : [];
    });
  }

  addComment(number: number, body: string): Promise<Comment> {
    return this.rest.one(reply.comment, 'POST ~/issues/{number}/comments', { number, body });
  }

  async editComment(id: number, body: string): Promise<void> {
    await this.rest.one(z.unknown(), 'PATCH ~/issues/comments/{id}', { id, body });
  }

  pull(number: number): Promise<Pull> {
    return this.rest.one(reply.pull, 'GET ~/pulls/{number}', { number });
  }

  openPull({
    branch,
    baseBranch,
    title,
    body,
  }: {
    branch: string;
    baseBranch: string;
    title: string;
    body: string;
  }): Promise<Pull> {
    return this.rest.one(reply.pull, 'POST ~/pulls', { head: branch, base: baseBranch, title, body });
  }

  async editPull(number: number, body: string): Promise<void> {
    await this.rest.one(z.unknown(), 'PATCH ~/pulls/{number}', { number, body });
  }

  protected async isProtectedBranch(branch: string): Promise<boolean> {
    const found = await this.rest
      .one(z.object({ protected: z.boolean() }), 'GET ~/branches/{+branch}', { branch })
      .catch(unlessMissing);
    return found?.protected ?? false;
  }

  protected async openIssues(parameters: object): Promise<Issue[]> {
    const found = await this.rest.all(reply.issue, 'GET ~/issues', { state: 'open', ...parameters });
    return found.filter((issue) => !issue.isPullRequest);
  }

  /** Older servers, and those with Actions off, lack these routes. */
  protected async jobsOf<Job extends { id: number }>(job: ZodType<Job>, commit: string): Promise<Job[]> {
    const runs = await this.rest
      .all(z.object({ id: z.number() }), 'GET ~/actions/runs', { head_sha: commit }, 'workflow_runs')
      .catch(unlessMissing);
    const jobs = (runs ?? []).map(({ id }) =>
      this.rest.all(job, 'GET ~/actions/runs/{id}/jobs', { id }, 'jobs').catch(unlessMissing),
    );
    return (await Promise.all(jobs)).flatMap((found) => found ?? []);
  }

  /** Logs expire, and reading them takes a permission of its own. The brief then says so. */
  protected jobLog(id: number): Promise<string> {
    const text = z.union([z.string(), z.instanceof(ArrayBuffer).transform((bytes) => Buffer.from(bytes).toString())]);
    return this.rest.one(text, 'GET ~/actions/jobs/{id}/logs', { id }).catch((error: ForgeError) => {
      if (error.kind === 'refused' || error.kind === 'not_found') return `The log could not be read. ${error.message}`;
      throw error;
    });
  }

  protected async tokenOwner(): Promise<string> {
    return (await this.rest.one(z.object({ login: z.string() }), 'GET /user')).login;
  }
}

export const encodePath = (path: string): string => path.split('/').map(encodeURIComponent).join('/');
