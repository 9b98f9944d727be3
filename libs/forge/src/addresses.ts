import type { ForgeRepository } from '@andon/run';
import { repositoryNameSchema, type ForgeSettings } from '@andon/settings';

type Servers = Pick<ForgeSettings, 'github' | 'gitea'>;

/** Where the forge's pages and git are. GitHub's own clouds put the API on a subdomain, and servers below a path. */
export const webUrlOf = ({ apiUrl }: Pick<ForgeRepository, 'apiUrl'>): string =>
  /\/api\/v[13]$/.test(apiUrl) ? apiUrl.replace(/\/api\/v[13]$/, '') : apiUrl.replace('://api.', '://');

export function forgeRepositoryOf(
  servers: Servers,
  { github, gitea }: { github?: string; gitea?: string },
): ForgeRepository | undefined {
  if (github) return { forge: 'github', apiUrl: servers.github.apiUrl, name: github };
  return gitea && servers.gitea ? { forge: 'gitea', apiUrl: `${servers.gitea.url}/api/v1`, name: gitea } : undefined;
}

/** Undefined unless the URL is of an issue on a configured forge. No other host is ever asked. */
export function parseIssueUrl(
  servers: Servers,
  text: string,
): { repository: ForgeRepository; number: number } | undefined {
  const url = URL.parse(text);
  const [, site, name, number] =
    /^(.+)\/([^/]+\/[^/]+)\/issues\/([1-9]\d{0,8})\/?$/.exec(url ? url.origin + url.pathname : '') ?? [];
  if (!repositoryNameSchema.safeParse(name).success) return undefined;
  const repository = [{ gitea: name }, { github: name }]
    .map((named) => forgeRepositoryOf(servers, named))
    .find((found) => found && new URL(webUrlOf(found)).href.replace(/\/$/, '') === site);
  return repository && { repository, number: Number(number) };
}
