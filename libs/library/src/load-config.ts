import type { Home } from '@andon/home';
import { refuse, type Parsed } from '@andon/settings';
import { basename } from 'node:path';
import { parseConfig, type FullConfig } from './full-config';
import { isAbsent, readUserFile } from './user-file';

/** The operator's settings, or the defaults when there is no file. */
export async function loadConfig(home: Home): Promise<Parsed<FullConfig>> {
  const { configFile: name } = home;
  if (await isAbsent(name)) return (await misnamed(name)) ?? parseConfig({ name, text: '' });
  const file = await readUserFile(name);
  return file.ok ? parseConfig(file.value) : file;
}

/** Refuses a `.yml` file that stands where the `.yaml` one is missing, because its limits would not apply. */
export async function misnamed(path: string): Promise<Parsed<never> | undefined> {
  const sibling = path.replace(/\.yaml$/, '.yml');
  if (await isAbsent(sibling)) return undefined;
  return refuse(sibling, 0, `Andon reads only ${basename(path)}. Rename this file.`);
}
