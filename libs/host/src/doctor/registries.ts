import { collect, ECOSYSTEMS, registriesIn, registryRoot, registryUrl } from '@andon/ecosystems';
import { matches, endpointOf } from '@andon/egress';
import { tokenProblem } from '@andon/sandbox';
import type { Config } from '@andon/settings';
import { execaSync } from 'execa';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { CheckResult } from './checks';

/** Many projects spell out the registry that their package manager uses anyway. */
function usualHosts(): string[] {
  return ECOSYSTEMS.flatMap(({ registries }) => {
    if (!registries?.defaultCommand) return [];
    const [program, ...words] = registries.defaultCommand;
    return URL.parse(execaSync(program, words, { cwd: '/', reject: false }).stdout)?.hostname ?? [];
  });
}

/** The registries that the package managers' files in a folder name, and the files that could not be read. */
function projectRegistries(folder: string): { registries: { file: string; url: string }[]; unreadable: string[] } {
  const files = [...readdirSync(folder), ...collect(({ registries }) => registries?.nestedFiles)];
  const unreadable: string[] = [];
  const registries = files
    .filter((file) => existsSync(join(folder, file)))
    .flatMap((file) => {
      try {
        return registriesIn(file, () => readFileSync(join(folder, file), 'utf8')).map((url) => ({ file, url }));
      } catch {
        // A parser's message quotes the file, which may hold a token.
        unreadable.push(file);
        return [];
      }
    });
  return { registries, unreadable };
}

/** Compares the registries that the project in `folder` names with those in config.yaml. Silent when there are none. */
export function registryChecks({ sandbox }: Config, env: NodeJS.ProcessEnv, folder: string): CheckResult[] {
  const { registries, unreadable } = projectRegistries(folder);
  const usual = registries.length > 0 ? usualHosts() : [];
  const folderOf = (url: string): string => registryUrl(url).href.replace(/\/?$/, '/');
  const isKnown = (url: string): boolean =>
    [...usual, ...sandbox.setupHosts].some((pattern) => matches(pattern, endpointOf(registryUrl(url)))) ||
    sandbox.registries.some((known) => folderOf(url).startsWith(folderOf(registryRoot(known.url))));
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
