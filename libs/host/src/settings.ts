import type { Repository } from '@andon/git';
import { type Home, Refusal } from '@andon/home';
import { type FullConfig, loadConfig } from '@andon/library';
import { describeProblems, type Parsed, parseProjectFile, type ProjectFile } from '@andon/settings';
import { projectFileOf, withIntake } from './runs/repository';

export function valid<T>(parsed: Parsed<T>): T {
  if (parsed.ok) return parsed.value;
  throw new Refusal('bad_settings', describeProblems(parsed.problems));
}

export const readConfig = async (home: Home): Promise<FullConfig> => valid(await loadConfig(home));

/** A user's repository, with its andon.yaml. */
export function openProject(
  home: Home,
  location: string,
  base?: string,
): Promise<{ repository: Repository; project: ProjectFile }> {
  return withIntake(async ({ openRepository }) => {
    const repository = await openRepository({ location, base, cacheDir: home.cache });
    const file = (await projectFileOf(repository)) ?? { name: 'andon.yaml', text: '' };
    return { repository, project: valid(parseProjectFile(file)) };
  });
}
