import type { ForgeRepository } from '@andon/run';
import { z, type ZodType } from 'zod';
import { webUrlOf } from './addresses';
import type { Comment, RepositoryInfo, Issue, IssueEvent, NewPull, Pull } from '../forge';
import { unlessMissing, type ForgeError } from '../forge-error';
import { excerptOf } from './job-log';
import * as reply from './replies';
import { RestClient, type Paging, type Tokens } from './client';

export const WRITERS = ['admin', 'write', 'owner'];

const CHECKS_WAIT_MS = 30 * 60_000;

/** Some checks stay pending until a person acts. */
export const areWorthWaitingFor = (isPending: boolean, failedAt: readonly string[]): boolean =>
  isPending && !failedAt.some((time) => Date.now() - Date.parse(time) > CHECKS_WAIT_MS);

/** What GitHub and Gitea do alike. Answers are remembered, so an instance serves one piece of work. */
export abstract class RestForge {
  protected readonly rest: RestClient;
  private readonly permissions = new Map<string, Promise<boolean>>();
  private login?: string;
  private knownInfo?: RepositoryInfo;

  protected constructor(
    readonly repository: ForgeRepository,
    private readonly tokens: Tokens,
    paging: Paging,
    env: NodeJS.ProcessEnv,
  ) {
    this.rest = new RestClient(repository, tokens, paging, env);
  }

  async self(): Promise<string> {
    this.login ??= await this.tokens.login?.();
    return (this.login ??= (await this.rest.one(z.object({ login: z.string() }), 'GET /user')).login);
  }

  async info(): Promise<RepositoryInfo> {
    return (this.knownInfo ??= await this.rest.one(reply.info, 'GET ~'));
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
    const basic = Buffer.from(`x-access-token:${await this.tokens.fresh()}`).toString('base64');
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

  abstract events(number: number): Promise<IssueEvent[]>;

  async labellings(number: number, label: string): Promise<IssueEvent[]> {
    const events = await this.events(number);
    return events.filter((event) => event.kind === 'label' && event.label?.toLowerCase() === label.toLowerCase());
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

  openPull({ branch, baseBranch, title, body }: NewPull): Promise<Pull> {
    return this.rest.one(reply.pull, 'POST ~/pulls', { head: branch, base: baseBranch, title, body });
  }

  async editPull(number: number, body: string): Promise<void> {
    await this.rest.one(z.unknown(), 'PATCH ~/pulls/{number}', { number, body });
  }

  protected async openIssues(parameters: object): Promise<Issue[]> {
    const found = await this.rest.all(reply.issue, 'GET ~/issues', { state: 'open', ...parameters });
    return found.filter((issue) => !issue.isPullRequest);
  }

  /** Older servers, and those with Actions off, lack these routes. `pageUrl` is a job's page on Forgejo. */
  protected async jobsOf<Job extends { id: number }>(
    job: ZodType<Job>,
    commit: string,
  ): Promise<(Job & { pageUrl: string })[]> {
    const run = z.object({ id: z.number(), html_url: reply.optionalText });
    const runs = await this.rest
      .all(run, 'GET ~/actions/runs', { head_sha: commit }, 'workflow_runs')
      .catch(unlessMissing);
    const lists = (runs ?? []).map(async ({ id, html_url }) => {
      const jobs = await this.rest.all(job, 'GET ~/actions/runs/{id}/jobs', { id }, 'jobs').catch(unlessMissing);
      return (jobs ?? []).map((found, index) => ({ ...found, pageUrl: `${html_url}/jobs/${index}` }));
    });
    return (await Promise.all(lists)).flat();
  }

  /** Logs expire, and reading them takes a permission of its own. The brief then says so. */
  protected jobLog(id: number): Promise<string> {
    const text = z.union([z.string(), z.instanceof(ArrayBuffer).transform((bytes) => Buffer.from(bytes).toString())]);
    return this.rest.one(text, 'GET ~/actions/jobs/{id}/logs', { id }).then(excerptOf, (error: ForgeError) => {
      if (error.kind === 'refused' || error.kind === 'not_found') return `The log could not be read. ${error.message}`;
      throw error;
    });
  }
}

export const encodePath = (path: string): string => path.split('/').map(encodeURIComponent).join('/');
