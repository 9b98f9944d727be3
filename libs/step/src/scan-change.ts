import { type DiffFile, NUL_SIGN } from '@andon/git';
import { linesOf, type ScannedFile } from '@andon/guards';
import { ANY_REDACTION, type Secrets } from '@andon/secrets';
import type { ReadCommitted } from '@andon/workspace';

const NUL = new RegExp(`[\\0${NUL_SIGN}]`, 'g');

const countMarks = (text: string): number => text.split(ANY_REDACTION).length - 1;

/** UTF-16 without a byte-order mark has a NUL beside each letter. */
const alsoWithoutNul = (text: string): string => (text.search(NUL) < 0 ? text : `${text}\n${text.replace(NUL, '')}`);

/** What `checkSecrets` judges: the credentials that a change adds, and those that it replaces with their mark. */
export async function scanChange(
  secrets: Secrets,
  files: readonly DiffFile[],
  read: ReadCommitted,
): Promise<ScannedFile[]> {
  const textOf = (sign: '+' | '-', of = files): string => of.flatMap((file) => linesOf(file, sign)).join('\n');
  const [removed, added] = [alsoWithoutNul(textOf('-')), textOf('+')];
  const losesSecret =
    countMarks(added) > countMarks(textOf('-')) &&
    (await secrets.find(removed)).some(({ start, end }) => !added.includes(removed.slice(start, end)));

  const scanned: ScannedFile[] = [];
  for (const file of files) {
    const lines = linesOf(file, '+');
    // A database fixture can hold a token like any other file, and decoding can turn one into other characters.
    const isUnseen = file.status !== 'deleted' && (file.binary || /UTF-(16|32)/.test(file.encodings?.at(-1) ?? ''));
    const bytes = isUnseen ? (await read(file.path)).toString('latin1') : '';
    const text = [file.path, alsoWithoutNul(lines.join('\n')), file.binary ? alsoWithoutNul(bytes) : bytes].join('\n');
    // What the base already holds may move.
    const fresh = (await secrets.find(text)).filter(({ start, end }) => !removed.includes(text.slice(start, end)));
    scanned.push({
      path: await secrets.clear(file.path),
      addedLines: file.binary && isUnseen ? 1 : lines.length,
      kinds: fresh.map(({ kind }) => kind),
      hasMarkForSecret: losesSecret && countMarks(textOf('+', [file])) > countMarks(textOf('-', [file])),
    });
  }
  return scanned;
}
