import { kindsWith } from './all';
import { lockfileAt } from './lockfiles';

/** Undefined for a file that declares no dependencies. */
export const manifestKindOf = kindsWith('declarations');
const recordedKindOf = kindsWith('recorded');

/** What commands with network take from a change. They get it as text, so no binary lockfile is among it. */
export const declaresOrLocks = (path: string): boolean =>
  manifestKindOf(path) !== undefined || lockfileAt(path)?.read !== undefined;

/**
 * The same for two texts of any manifest that declare the same. One that cannot be parsed counts by its lines.
 * A member of a workspace is locked with its version.
 */
export function declarationsIn(path: string, text: string | undefined, isMember: boolean): unknown {
  if (text === undefined) return undefined;
  const [declared, recorded] = [manifestKindOf(path)?.declarations, recordedKindOf(path)?.recorded];
  const part = isMember ? (declared ?? recorded) : (recorded ?? declared);
  try {
    if (part?.normalize) return part.normalize(text);
  } catch {
    // Setup or a check says what is wrong with it.
  }
  return text.split('\n').flatMap((line) => line.replace(/(^|\s)#.*/s, '').trim() || []);
}
