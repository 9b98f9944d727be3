import type { Home } from '@andon/home';
import { parseConfig, refuse, type Config, type Parsed } from '@andon/settings';
import { basename } from 'node:path';
import { isAbsent, loadUserFile } from './user-file';

/** The operator's settings, or the defaults when there is no file. */
export async function loadConfig(home: Home): Promise<Parsed<Config>> {
  if (!(await isAbsent(home.configFile))) return loadUserFile(home.configFile, parseConfig);
  return (await misnamed(home.configFile)) ?? parseConfig({ name: home.configFile, text: '' });
}

/** Refuses a `.yml` file that stands where the `.yaml` one is missing, because its limits would not apply. */
export async function misnamed(path: string): Promise<Parsed<never> | undefined> {
  const sibling = path.replace(/\.yaml$/, '.yml');
  if (await isAbsent(sibling)) return undefined;
  return refuse(sibling, 0, `Andon reads only ${basename(path)}. Rename this file.`);
}
