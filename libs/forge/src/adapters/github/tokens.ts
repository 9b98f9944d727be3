import type { ForgeRepository } from '@andon/run';
import { App } from 'octokit';
import { ForgeError, forgeErrorOf, type Failure } from '../../forge-error';
import { fixedToken, plainOctokit, type Tokens } from '../../rest/client';

/** An installation token lasts an hour. */
const REUSE_MS = 30 * 60_000;

export function gitHubTokens(repository: ForgeRepository, env: NodeJS.ProcessEnv): Tokens {
  const [appId, privateKey, token] = [env.GITHUB_APP_ID, env.GITHUB_APP_PRIVATE_KEY, env.GITHUB_TOKEN].map((value) =>
    value?.trim(),
  );
  if (appId && privateKey) return appTokens(repository, appId, privateKey.replaceAll('\r\n', '\n'), env);
  if (appId || privateKey)
    throw new ForgeError('refused', 'A GitHub App needs both GITHUB_APP_ID and GITHUB_APP_PRIVATE_KEY.');
  if (!token) throw new ForgeError('refused', 'Set GITHUB_TOKEN, or GITHUB_APP_ID and GITHUB_APP_PRIVATE_KEY.');
  return fixedToken(token);
}

function appTokens(
  { apiUrl, name }: ForgeRepository,
  appId: string,
  privateKey: string,
  env: NodeJS.ProcessEnv,
): Tokens {
  const { octokit } = new App({ appId, privateKey, Octokit: plainOctokit(apiUrl, env) });
  const [owner = '', repo = ''] = name.split('/');
  const explain = (error: Failure): never => {
    if (error.status === undefined)
      throw new ForgeError('refused', `GITHUB_APP_PRIVATE_KEY cannot sign: ${error.message}`);
    if (error.status === 404) throw new ForgeError('refused', `The GitHub App is not installed on ${name}.`);
    throw forgeErrorOf('Signing in as the GitHub App', error);
  };
  let held: { token: string; sinceMs: number } | undefined;

  async function mint(): Promise<string> {
    const { data: installation } = await octokit.request('GET /repos/{owner}/{repo}/installation', { owner, repo });
    const { data } = await octokit.request('POST /app/installations/{installation_id}/access_tokens', {
      installation_id: installation.id,
      repositories: [repo],
    });
    held = { token: data.token, sinceMs: Date.now() };
    return data.token;
  }
  const fresh = (): Promise<string> => mint().catch(explain);
  return {
    fresh,
    current: () => (held && Date.now() - held.sinceMs < REUSE_MS ? Promise.resolve(held.token) : fresh()),
    login: () => octokit.request('GET /app').then(({ data }) => `${data?.slug}[bot]`, explain),
  };
}
