import { matcherOf } from '@andon/run';
import { globsIn, piecesOf } from '@andon/settings';

const ON_A_HOST = /^\/(workspace|(home|Users|root|mnt|tmp)\/[^/*]+)\//;

/**
 * Why an entry does not mean what its author meant, where only the repository's files can tell: `My Notes` is a folder,
 * and `infra deploy` is two. An exemption names files that are yet to be made, so a comma in it is no sign of a list.
 */
export async function misreadGlob(
  entry: string,
  listFiles: () => Promise<readonly string[]>,
  isExemption: boolean,
): Promise<string | undefined> {
  const exist = async (globs: string[]): Promise<boolean> => (await listFiles()).some(matcherOf(globs));
  for (const glob of globsIn(entry)) {
    const pieces = piecesOf(glob);
    if ((pieces.length < 2 && !ON_A_HOST.test(glob)) || (await exist([glob]))) continue;
    if (ON_A_HOST.test(glob)) return `"${glob}" matches no file. Start it at the root of the repository.`;
    if ((await exist(pieces)) || (!isExemption && /[,;]/.test(glob))) {
      return `"${glob}" matches no file, and looks like several globs. Give each by itself. In a name, put \\ before a comma or a blank.`;
    }
  }
  return undefined;
}
