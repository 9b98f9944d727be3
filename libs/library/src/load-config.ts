import type { Home } from '@andon/home';
import { parseYaml, refuse, unlessProblems, type Parsed, type TextFile } from '@andon/settings';
import { basename } from 'node:path';
import { executorProblems } from './executor-problems';
import { fullConfigSchema, parseConfig, type FullConfig } from './full-config';
import { isAbsent, readUserFile } from './user-file';

/** The operator's settings, or the defaults when there is no file. */
export async function loadConfig(home: Home): Promise<Parsed<FullConfig>> {
  const { configFile: name } = home;
  if (await isAbsent(name)) return (await misnamed(name)) ?? parseConfig({ name, text: '' });
  const file = await readUserFile(name);
  return file.ok ? readConfig(file.value) : file;
}

/** With the checks that span several keys. */
export function readConfig(file: TextFile): Parsed<FullConfig> {
  const config = parseYaml(file, fullConfigSchema, { blankIsAbsent: true });
  return config.ok ? unlessProblems(executorProblems(config.value), config.value.content) : config;
}

/** Refuses a `.yml` file that stands where the `.yaml` one is missing, because its limits would not apply. */
export async function misnamed(path: string): Promise<Parsed<never> | undefined> {
  const sibling = path.replace(/\.yaml$/, '.yml');
  if (await isAbsent(sibling)) return undefined;
  return refuse(sibling, 0, `Andon reads only ${basename(path)}. Rename this file.`);
}
