import type { ForgeRepository } from '@andon/run';
import { repositoryNameSchema } from '@andon/settings';
import type { Forge } from './forge';
import { ForgeError } from './forge-error';

/** Octokit is large, so it is loaded only where a forge is used. */
export async function connectForge({ forge, apiUrl, name }: ForgeRepository, env: NodeJS.ProcessEnv): Promise<Forge> {
  // The name goes into the path of every request.
  if (!repositoryNameSchema.safeParse(name).success)
    throw new ForgeError('refused', "The repository's name is not of the form OWNER/NAME.");
  const repository = { forge, apiUrl, name };
  if (forge === 'github') {
    const { gitHubTokens } = await import('./github-tokens');
    return new (await import('./github')).GitHub(repository, gitHubTokens(repository, env), env);
  }
  const token = env.GITEA_TOKEN?.trim();
  if (!token) throw new ForgeError('refused', 'Set GITEA_TOKEN.');
  return new (await import('./gitea')).Gitea(repository, token, env);
}
