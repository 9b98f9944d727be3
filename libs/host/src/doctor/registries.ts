import { matches, endpointOf } from '@andon/egress';
import { registryUrl, tokenProblem } from '@andon/sandbox';
import type { Config } from '@andon/settings';
import { execaSync } from 'execa';
import type { Finding } from './findings';
import { projectRegistries } from './project-registries';

/** Many projects spell out the registry that npm uses anyway. */
function usualHosts(): string[] {
  const { stdout } = execaSync('npm', ['config', 'get', 'registry'], { cwd: '/', reject: false });
  return URL.canParse(stdout) ? [new URL(stdout).hostname] : [];
}

/** Compares the registries that the project in `folder` names with those in config.yaml. Silent when there are none. */
export function registryFindings({ sandbox }: Config, env: NodeJS.ProcessEnv, folder: string): Finding[] {
  const { registries, unreadable } = projectRegistries(folder);
  const usual = registries.length > 0 ? usualHosts() : [];
  const folderOf = (url: string): string => registryUrl(url).href.replace(/\/?$/, '/');
  const isKnown = (url: string): boolean =>
    [...usual, ...sandbox.setupHosts].some((pattern) => matches(pattern, endpointOf(registryUrl(url)))) ||
    sandbox.registries.some((known) => folderOf(url).startsWith(folderOf(known.url.replace(/\/simple\/?$/, ''))));
  const missing = new Map(registries.filter(({ url }) => !isKnown(url)).map(({ url, file }) => [url, file]));

  const problems = [
    ...sandbox.registries.flatMap((registry) => tokenProblem(registry, env) ?? []),
    ...unreadable.map((file) => `${file} could not be read, so its registries were not checked. Fix it.`),
    ...[...missing].map(
      ([url, file]) =>
        `${file} names ${url}, which config.yaml lacks. Add \`{ url: "${url}", tokenEnv: REGISTRY_TOKEN }\` to ` +
        '`sandbox.registries` and put the token in that variable. Leave out `tokenEnv` if it needs no token.',
    ),
  ];
  if (problems.length > 0) return [{ name: 'registries', ok: false, detail: problems.join('\n') }];
  const urls = sandbox.registries.map(({ url }) => url).join(', ');
  return urls ? [{ name: 'registries', ok: true, detail: `${urls} (a token is first tried by a run)` }] : [];
}
