import type { Repository } from '@andon/git';
import { type Home, Refusal } from '@andon/home';
import { type FullConfig, loadConfig } from '@andon/library';
import { describeProblems, type Parsed, parseProjectFile, type ProjectFile } from '@andon/settings';
import { openRepository } from './runs/repository';

export function valid<T>(parsed: Parsed<T>): T {
  if (parsed.ok) return parsed.value;
  throw new Refusal('bad_settings', describeProblems(parsed.problems));
}

export const readConfig = async (home: Home): Promise<FullConfig> => valid(await loadConfig(home));

/** A user's repository, with its andon.yaml. */
export async function openProject(
  home: Home,
  location: string,
  base?: string,
): Promise<{ repository: Repository; project: ProjectFile }> {
  const { repository, projectFile = { name: 'andon.yaml', text: '' } } = await openRepository(home, location, base);
  return { repository, project: valid(parseProjectFile(projectFile)) };
}
