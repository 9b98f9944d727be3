import { type Home, Refusal } from '@andon/home';
import { loadConfig } from '@andon/library';
import { type Config, describeProblems, type Parsed } from '@andon/settings';

export function valid<T>(parsed: Parsed<T>): T {
  if (parsed.ok) return parsed.value;
  throw new Refusal('bad_settings', describeProblems(parsed.problems));
}

export const readConfig = async (home: Home): Promise<Config> => valid(await loadConfig(home));
