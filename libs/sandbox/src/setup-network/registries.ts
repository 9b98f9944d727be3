import { registryUrl, takesBareToken } from '@andon/ecosystems';
import type { Credential } from '@andon/egress';
import type { Registry } from '@andon/settings';
import { SandboxUnavailableError } from '../command';

/** A project's settings often name the token's variable, and some package managers give up where that is unset. */
export const PLACEHOLDER = 'added-outside-the-sandbox';
/** A shorter text would be found in any large tree. */
const SHORTEST_SECRET = 12;

export function placeholdersFor(registries: readonly Registry[]): Record<string, string> {
  return Object.fromEntries(registries.flatMap(({ tokenEnv }) => (tokenEnv ? [[tokenEnv, PLACEHOLDER]] : [])));
}

/** Says what is wrong with a registry's token, if anything. */
export function tokenProblem({ url, tokenEnv }: Registry, hostEnv: NodeJS.ProcessEnv): string | undefined {
  if (!tokenEnv) return undefined;
  const token = hostEnv[tokenEnv]?.trim();
  if (token && /^[ -~]+$/.test(token)) return undefined;
  const fault = token ? 'holds a line break or another character that no token has' : 'is not set';
  return (
    `\`sandbox.registries\` takes the token for ${url} from ${tokenEnv}, which ${fault}. ` +
    `Set ${tokenEnv} to the token where Andon starts, or remove that registry from config.yaml.`
  );
}

export function credentialsFor(registries: readonly Registry[], hostEnv: NodeJS.ProcessEnv): Credential[] {
  return registries.flatMap((registry) => {
    const problem = tokenProblem(registry, hostEnv);
    if (problem) throw new SandboxUnavailableError(problem);
    const token = tokenOf(registry, hostEnv);
    return token ? { prefix: registryUrl(registry.url), authorization: headerOf(registry, token) } : [];
  });
}

/** Each token, as it is and as it is sent. */
export function secretsOf(registries: readonly Registry[], hostEnv: NodeJS.ProcessEnv): string[] {
  const forms = registries.flatMap((registry) => {
    const token = tokenOf(registry, hostEnv);
    return token ? [token, headerOf(registry, token).replace(/^\w+ /, '')] : [];
  });
  return [...new Set(forms)].filter((form) => form.length >= SHORTEST_SECRET);
}

function tokenOf({ tokenEnv }: Registry, hostEnv: NodeJS.ProcessEnv): string | undefined {
  return tokenEnv && hostEnv[tokenEnv]?.trim();
}

function headerOf({ url, username }: Registry, token: string): string {
  if (username) return `Basic ${Buffer.from(`${username}:${token}`).toString('base64')}`;
  return takesBareToken(url) ? token : `Bearer ${token}`;
}
