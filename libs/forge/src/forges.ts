import type { ForgeRepository } from '@andon/run';
import type { ForgeAdapter } from './adapter';
import { gitea } from './adapters/gitea';
import { github } from './adapters/github';
import type { Forge } from './forge';
import { ForgeError } from './forge-error';

export const FORGES: readonly ForgeAdapter[] = [github, gitea];

/** config.yaml, or a repository's entry in it. Either has a key for each forge. */
export type ByForge = Readonly<Record<string, unknown>>;

/** The forges on which an entry names its repository. A valid one has at most one. */
export const forgesOf = (entry: ByForge): { adapter: ForgeAdapter; name: string }[] =>
  FORGES.flatMap((adapter) => (entry[adapter.name] ? { adapter, name: entry[adapter.name] as string } : []));

export function forgeRepositoryOf(config: ByForge, entry: ByForge): ForgeRepository | undefined {
  const [named] = forgesOf(entry);
  const apiUrl = named?.adapter.apiUrlOf(config[named.adapter.name]);
  return named && apiUrl ? { forge: named.adapter.name, apiUrl, name: named.name } : undefined;
}

/** Undefined unless the URL is of an issue on a configured forge. No other host is ever asked. */
export function parseIssueUrl(
  config: ByForge,
  text: string,
): { repository: ForgeRepository; number: number } | undefined {
  const url = URL.parse(text);
  for (const adapter of FORGES) {
    const apiUrl = adapter.apiUrlOf(config[adapter.name]);
    const issue = url && apiUrl && adapter.issueAt(apiUrl, url);
    if (issue && adapter.repositoryName.safeParse(issue.name).success)
      return { repository: { forge: adapter.name, apiUrl, name: issue.name }, number: issue.number };
  }
  return undefined;
}

export async function connectForge({ forge, apiUrl, name }: ForgeRepository, env: NodeJS.ProcessEnv): Promise<Forge> {
  const adapter = FORGES.find((each) => each.name === forge);
  if (!adapter) throw new ForgeError('refused', `This release of Andon knows no forge named ${forge}.`);
  // The name goes into the path of every request.
  if (!adapter.repositoryName.safeParse(name).success)
    throw new ForgeError('refused', "The repository's name is not of the form OWNER/NAME.");
  return adapter.connect({ forge, apiUrl, name }, env);
}
