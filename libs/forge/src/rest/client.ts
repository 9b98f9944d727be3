import { proxiedFetch } from '@andon/egress/outgoing';
import type { ForgeRepository } from '@andon/run';
import { Octokit } from 'octokit';
import { z, type ZodType } from 'zod';
import { ForgeError, forgeErrorOf, type Failure } from '../forge-error';

const TIMEOUT_MS = 30_000;
const MOST_PAGES = 200;

/** Octokit would repeat a POST after a 5xx, and sleep through limits. Callers decide both. */
export const plainOctokit = (baseUrl: string, env: NodeJS.ProcessEnv): typeof Octokit =>
  Octokit.defaults({
    baseUrl,
    request: { fetch: proxiedFetch(env) },
    retry: { enabled: false },
    throttle: { enabled: false },
    userAgent: 'andon',
  });

type Parameters = Record<string, unknown>;

export interface Paging {
  size: Parameters;
  hasLinks: boolean;
}

export interface Tokens {
  current(): Promise<string>;
  /** For git, whose transfer can be long. */
  fresh(): Promise<string>;
  /** An App's login. A token's is asked of the API. */
  login?(): Promise<string>;
}

export const fixedToken = (token: string): Tokens => ({
  current: () => Promise.resolve(token),
  fresh: () => Promise.resolve(token),
});

/** Requests about one repository. GitHub and Gitea share their routes' form, errors and most of their fields. */
export class RestClient {
  private readonly octokit: Octokit;

  constructor(
    private readonly repository: ForgeRepository,
    private readonly tokens: Tokens,
    private readonly paging: Paging,
    env: NodeJS.ProcessEnv,
  ) {
    this.octokit = new (plainOctokit(repository.apiUrl, env))();
  }

  /** `~` in a route stands for the repository. */
  async one<T>(schema: ZodType<T>, route: string, parameters: Parameters = {}): Promise<T> {
    return (await this.send(schema, route, parameters)).value;
  }

  async all<T extends { id: number }>(
    item: ZodType<T>,
    route: string,
    parameters: Parameters = {},
    field?: string,
  ): Promise<T[]> {
    // Gitea sends null for some empty lists.
    const list = z.array(item).nullable();
    // Forgejo sends some lists bare that GitHub and Gitea put under a field.
    const schema = field
      ? z
          .object({ [field]: list })
          .transform((page) => page[field])
          .or(z.array(item))
      : list;
    const items = new Map<number, T>();
    for (let page = 1; page <= MOST_PAGES; page++) {
      const before = items.size;
      const { value, link } = await this.send(schema, route, { ...parameters, ...this.paging.size, page });
      for (const found of value ?? []) items.set(found.id, found);
      // Some of Gitea's lists have pages and no links, and others ignore the page.
      if (this.paging.hasLinks ? !link?.includes('rel="next"') : items.size === before) return [...items.values()];
    }
    throw new ForgeError('refused', `${route} has more than ${MOST_PAGES} pages.`);
  }

  private async send<T>(
    schema: ZodType<T>,
    short: string,
    parameters: Parameters,
  ): Promise<{ value: T; link?: string }> {
    const route = short.replace('~', `/repos/${this.repository.name}`);
    const headers = { authorization: `token ${await this.tokens.current()}` };
    const response = await this.octokit
      .request(route, { ...parameters, headers, request: { signal: AbortSignal.timeout(TIMEOUT_MS) } })
      .catch((error: Failure) => {
        throw forgeErrorOf(route, error);
      });
    const parsed = schema.safeParse(response.data);
    if (parsed.success) return { value: parsed.data, link: response.headers.link };
    throw new ForgeError('refused', `${route} was not answered as a forge answers it. Check the API's URL.`);
  }
}
