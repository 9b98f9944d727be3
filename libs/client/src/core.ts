import type * as protocol from '@andon/protocol';
import type { z } from 'zod';

export { workedMs } from './working-time';

export type Query = Record<string, string | number | undefined>;
type Period = { days?: number | string; project?: string };
export type Method = 'GET' | 'POST' | 'PUT' | 'DELETE';

/** Picks the schema of a reply. As a function it types the reply, and only a client that validates must load zod. */
export type ReplySchema<T> = (schemas: typeof protocol) => z.ZodType<T>;

export interface RequestOptions {
  headers?: Record<string, string>;
  /** For a route that may say nothing for longer than most. */
  timeoutMs?: number;
}

export interface ApiRequest extends RequestOptions {
  method: Method;
  /** Below `/api/`, with its query. */
  path: string;
  body?: object;
}

/** The API says nothing while it clones a repository, grades a run or signs a backlog. */
export const SLOW: RequestOptions = { timeoutMs: 30 * 60_000 };
const IDEMPOTENCY_HEADER: typeof protocol.IDEMPOTENCY_HEADER = 'Idempotency-Key';

const keyed = (key?: string): RequestOptions => ({ headers: key ? { [IDEMPOTENCY_HEADER]: key } : {} });
const segment = encodeURIComponent;

/** Leaves out parameters that are undefined or empty. */
export function urlOf(path: string, query: Query): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== '');
  const search = new URLSearchParams(given.map(([name, value]): [string, string] => [name, String(value)]));
  return given.length > 0 ? `${path}?${search.toString()}` : path;
}

/** Whether the run moves on without a person. */
export const isActive = ({ status }: { status: string }): boolean => ['queued', 'running', 'paused'].includes(status);

/** Yields the run until it ends or stops for a person. Activity and cost change without an event, so it also yields twice a second. */
export async function* followRun(
  first: protocol.RunView,
  send: (request: (api: ApiClient) => Promise<protocol.RunView>) => Promise<protocol.RunView>,
): AsyncIterable<protocol.RunView> {
  let run = first;
  for (yield run; isActive(run); yield run) run = await send((api) => api.run(run.id, { after: run.seq, waitMs: 500 }));
}

/** The routes of Andon's API, for Node and for a browser. A subclass carries the requests. */
export abstract class ApiClient {
  /** `url` is the address at which Andon is reached. It is empty for a page that Andon serves. */
  constructor(readonly url: string) {}

  protected abstract request<T>(schema: ReplySchema<T>, request: ApiRequest): Promise<T>;

  /** A link that signs one browser in as the caller, and lands on the console's page `next`. */
  async signInLink(next = '/'): Promise<{ url: string; expiresAt: string }> {
    const { path, expiresAt } = await this.send((s) => s.signInLinkSchema, 'POST', 'auth/links', { next });
    return { url: this.url + path, expiresAt };
  }

  status(): Promise<protocol.FleetStatus> {
    return this.get((s) => s.fleetStatusSchema, 'status', {}, { timeoutMs: 10_000 });
  }

  runs(query: { status?: string; limit?: number; prefix?: string }): Promise<protocol.RunSummary[]> {
    return this.get((s) => s.runSummarySchema.array(), 'runs', query);
  }

  run(id: string, query?: { after?: number; waitMs?: number }): Promise<protocol.RunView> {
    return this.get((s) => s.runViewSchema, `runs/${segment(id)}`, query);
  }

  runAt(id: string, seq: number): Promise<protocol.RunView> {
    return this.get((s) => s.runViewSchema, `runs/${id}/at/${seq}`);
  }

  runDetail(id: string): Promise<protocol.RunDetail> {
    return this.get((s) => s.runDetailSchema, `console/runs/${segment(id)}`);
  }

  searchRuns(query: Partial<Record<keyof protocol.RunSearchQuery, string>>): Promise<protocol.RunPage> {
    return this.get((s) => s.runPageSchema, 'console/runs', query);
  }

  runCounts(): Promise<protocol.RunCounts> {
    return this.get((s) => s.runCountsSchema, 'console/tally');
  }

  flow(query: Period): Promise<protocol.Flow> {
    return this.get((s) => s.flowSchema, 'console/flow', query);
  }

  stats(query: Period): Promise<protocol.StatsView> {
    return this.get((s) => s.statsViewSchema, 'stats', query);
  }

  projects(): Promise<protocol.ProjectView[]> {
    return this.get((s) => s.projectViewSchema.array(), 'projects');
  }

  events(query: { run?: string; after?: string; waitMs?: number }): Promise<protocol.EventPage> {
    return this.get((s) => s.eventPageSchema, 'events', query);
  }

  knownBases(key: string): Promise<protocol.KnownBases> {
    return this.get((s) => s.knownBasesSchema, `repositories/${key}/bases`);
  }

  start(request: protocol.StartRequest, key?: string): Promise<protocol.RunView> {
    return this.send((s) => s.runViewSchema, 'POST', 'runs', request, keyed(key));
  }

  startTicket(request: protocol.TicketRequest, key: string): Promise<protocol.RunView> {
    return this.send((s) => s.runViewSchema, 'POST', 'tickets', request, { ...keyed(key), ...SLOW });
  }

  answer(id: string, request: z.input<typeof protocol.answerRequestSchema>, key?: string): Promise<protocol.RunView> {
    return this.send((s) => s.runViewSchema, 'POST', `runs/${id}/answer`, request, keyed(key));
  }

  retry(id: string, request: protocol.RetryRequest, key?: string): Promise<protocol.RunView> {
    return this.send((s) => s.runViewSchema, 'POST', `runs/${id}/retry`, request, keyed(key));
  }

  cancel(id: string): Promise<protocol.RunView> {
    return this.send((s) => s.runViewSchema, 'POST', `runs/${id}/cancel`, {});
  }

  artifactsOf(id: string): Promise<protocol.RunArtifact[]> {
    return this.get((s) => s.runArtifactSchema.array(), `runs/${id}/artifacts`);
  }

  purge(hash: string, reason: string): Promise<protocol.PurgeView> {
    return this.send((s) => s.purgeViewSchema, 'POST', `artifacts/${hash}/purge`, { reason });
  }

  auditEvents(query: protocol.AuditFilter & { cursor?: string; limit?: number }): Promise<protocol.AuditPage> {
    return this.get((s) => s.auditPageSchema, 'audit/events', query);
  }

  auditKey(): Promise<protocol.AuditKey> {
    return this.get((s) => s.auditKeySchema, 'audit/key');
  }

  auditStatus(): Promise<protocol.AuditStatus> {
    return this.get((s) => s.auditStatusSchema, 'audit/status');
  }

  restartSigning(reason: string): Promise<protocol.AuditStatus> {
    return this.send((s) => s.auditStatusSchema, 'POST', 'audit/restart', { reason }, SLOW);
  }

  createSqlReader(): Promise<protocol.SqlReader> {
    return this.send((s) => s.sqlReaderSchema, 'POST', 'audit/sql-reader', {});
  }

  scores(query: Period & { run?: string; limit?: number }): Promise<protocol.ScoresView> {
    return this.get((s) => s.scoresViewSchema, 'scores', query);
  }

  runsToGrade(query: Period): Promise<string[]> {
    return this.get((s) => s.runSummarySchema.shape.id.array(), 'scores/candidates', query);
  }

  grade(request: protocol.GradeRequest): Promise<protocol.Grades> {
    return this.send((s) => s.gradesSchema, 'POST', 'scores', request, SLOW);
  }

  evalBudget(): Promise<protocol.EvalBudget> {
    return this.get((s) => s.evalBudgetSchema, 'evals/budget');
  }

  library(): Promise<protocol.LibraryView> {
    return this.get((s) => s.libraryViewSchema, 'library');
  }

  definition(query: { path: string; library?: string }): Promise<protocol.DefinitionView> {
    return this.get((s) => s.definitionViewSchema, 'library/definition', query);
  }

  checkDefinition(request: protocol.SaveDefinition): Promise<protocol.DefinitionCheck> {
    return this.send((s) => s.definitionCheckSchema, 'POST', 'library/check', request);
  }

  saveDefinition(request: protocol.SaveDefinition): Promise<protocol.DefinitionView> {
    return this.send((s) => s.definitionViewSchema, 'PUT', 'library/definition', request);
  }

  resetDefinition(path: string): Promise<protocol.LibraryView> {
    return this.send((s) => s.libraryViewSchema, 'DELETE', urlOf('library/definition', { path }));
  }

  importLibrary(request: protocol.ImportRequest): Promise<protocol.ImportReport> {
    return this.send((s) => s.importReportSchema, 'POST', 'library/imports', request);
  }

  removeLibrary(name: string): Promise<protocol.LibraryView> {
    return this.send((s) => s.libraryViewSchema, 'DELETE', `library/imports/${segment(name)}`);
  }

  explain(request: protocol.ExplainRequest): Promise<protocol.Explanation> {
    return this.send((s) => s.explanationSchema, 'POST', 'library/explain', request);
  }

  explainRun(id: string): Promise<protocol.Explanation> {
    return this.get((s) => s.explanationSchema, `library/explain/${id}`);
  }

  caller(): Promise<protocol.CallerView> {
    return this.get((s) => s.callerViewSchema, 'auth/me');
  }

  signInMethods(): Promise<protocol.SignInMethods> {
    return this.get((s) => s.signInMethodsSchema, 'auth/methods');
  }

  sessions(actor?: string): Promise<protocol.SessionView[]> {
    return this.get((s) => s.sessionViewSchema.array(), 'sessions', { actor });
  }

  endSession(id: string): Promise<protocol.SessionView> {
    return this.send((s) => s.sessionViewSchema, 'DELETE', `sessions/${segment(id)}`);
  }

  endSessionsOf(actor: string): Promise<protocol.SessionView[]> {
    return this.send((s) => s.sessionViewSchema.array(), 'DELETE', urlOf('sessions', { actor }));
  }

  tokens(createdBy?: string): Promise<protocol.TokenView[]> {
    return this.get((s) => s.tokenViewSchema.array(), 'tokens', { createdBy });
  }

  createToken(request: z.input<typeof protocol.tokenRequestSchema>): Promise<protocol.NewToken> {
    return this.send((s) => s.newTokenSchema, 'POST', 'tokens', request);
  }

  revokeToken(name: string): Promise<protocol.TokenView> {
    return this.send((s) => s.tokenViewSchema, 'DELETE', `tokens/${segment(name)}`);
  }

  revokeTokensOf(createdBy: string): Promise<protocol.TokenView[]> {
    return this.send((s) => s.tokenViewSchema.array(), 'DELETE', urlOf('tokens', { createdBy }));
  }

  credentials(): Promise<protocol.CredentialView[]> {
    return this.get((s) => s.credentialViewSchema.array(), 'credentials');
  }

  storeCredential(name: string, value: string): Promise<protocol.CredentialView> {
    return this.send((s) => s.credentialViewSchema, 'PUT', `credentials/${segment(name)}`, { value });
  }

  removeCredential(name: string): Promise<protocol.CredentialView> {
    return this.send((s) => s.credentialViewSchema, 'DELETE', `credentials/${segment(name)}`);
  }

  protected get<T>(schema: ReplySchema<T>, path: string, query: Query = {}, options?: RequestOptions): Promise<T> {
    return this.request(schema, { ...options, method: 'GET', path: urlOf(path, query) });
  }

  protected send<T>(
    schema: ReplySchema<T>,
    method: Method,
    path: string,
    body?: object,
    options?: RequestOptions,
  ): Promise<T> {
    return this.request(schema, { ...options, method, path, body });
  }
}
