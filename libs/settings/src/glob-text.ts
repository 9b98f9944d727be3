import { posix } from 'node:path';

// How people write globs. Matching them is in libs/run.

/** Braces, brackets, groups and escapes, in which a comma or a blank parts nothing. */
const KEPT_WHOLE = /\\[ ,;]|\{(?:[^{}]|\{[^{}]*\})*\}|\[[^[\]]*\]|\([^()]*\)/;
const PUNCTUATION = /[,;\n]/;
const BLANK = /\s/;
const QUOTED = /^(['"`])([^'"`]*)\1$|^[“‘]([^”’]*)[”’]$/;
const LAST_SEPARATOR = /(?<![\\,;])[,;]+\s*$/;
/** As a list of one is typed, and as a folder such as `[id]` is named. */
const WRAPPED = /^\[ *[\w.][^[\]]*\w *\]$|^\{ *[\w.*][^{},]*[\w*/] *\}$/;
const BRACKETED_LIST = /^\[(.*[/*,].*)\]$/s;

const unquoted = (text: string): string => text.trim().replace(QUOTED, '$2$3').trim();

function splitAt(separator: RegExp, text: string): string[] {
  const pieces = [''];
  for (const [token] of text.matchAll(new RegExp(`${KEPT_WHOLE.source}|.`, 'gs'))) {
    pieces.push(token.length === 1 && separator.test(token) ? '' : `${pieces.pop()}${token}`);
  }
  return pieces.map(unquoted).filter(Boolean);
}

/** What an entry would hold if it were a list. Names may have commas and blanks too. */
export function piecesOf(entry: string): string[] {
  const pieces = splitAt(PUNCTUATION, entry);
  return pieces.length > 1 ? pieces : splitAt(BLANK, entry);
}

/** No name is spelled like the middle of `a/** b`, `a/, b` or `*.pem *.key`. */
const endsGlob = (piece: string, next: string): boolean =>
  /(\*\*|[/\\])$/.test(piece) || (/\*[^/]*$/.test(piece) && /[*/]/.test(next));

/** The globs of one entry, which is several when it cannot be anything but a list. */
export function globsIn(entry: string): string[] {
  const text = unquoted(unquoted(entry).replace(LAST_SEPARATOR, ''));
  const [, listed] = BRACKETED_LIST.exec(text) ?? [];
  // `[id]/[slug]` starts and ends with a bracket too.
  if (listed !== undefined && !/^[^[]*\]/.test(listed)) return splitAt(PUNCTUATION, listed);
  const pieces = piecesOf(text);
  const isList = /[\n]|['"],/.test(text) || pieces.slice(1).some((next, index) => endsGlob(pieces[index] ?? '', next));
  return isList ? pieces : [text].filter(Boolean);
}

/** From the root, with `/` between its names and nowhere else. As in CI files, `**.tf` reaches into every folder. */
const tidy = (glob: string): string =>
  posix
    .normalize(`./${glob}`)
    .replace(/\/$/, '')
    .replace(/^\.$/, '**')
    .replace(/(?<![^/])\*\*(?=[\w.-])/g, '**/*');

/** A backslash is a separator on Windows and an escape elsewhere, and where it could be either, a glob has two spellings. */
export function spellingsOf(glob: string): string[] {
  const text = glob
    .normalize('NFC')
    .replace(/\{[^{}]*\}/g, (choices) => choices.replace(/(?<=[{,]) +|(?<! ) +(?=[,}])/g, ''));
  if (WRAPPED.test(text)) return [tidy(text), ...spellingsOf(text.slice(1, -1).trim())];
  if (/\\[\])} ,;]/.test(text)) return [tidy(text)];
  const windows = tidy(text.replaceAll('\\', '/'));
  return /\\[\w.]|\\$/.test(text) || !text.includes('\\') ? [windows] : [tidy(text), windows];
}

const MOST_CHARACTERS = 1024;

/** Why an entry can match nothing that its author meant. It reads as in "protectedPaths[0] …, not X". */
export function globProblem(entry: string): string | undefined {
  if (entry.length > MOST_CHARACTERS) return `must be at most ${MOST_CHARACTERS} characters long`;
  const globs = globsIn(entry);
  const has = (pattern: RegExp): boolean => globs.some((glob) => pattern.test(glob));
  if (globs.length === 0) return 'must name a path';
  // In double quotes, YAML and JSON read the `\b` of `infra\build` as one character.
  if (has(/[\p{Cc}\u200B\u200E\u200F\u2060]/u))
    return 'must hold no invisible character, such as a \\ makes in double quotes';
  if (has(/^!(?!\()/)) return 'must name the paths that are meant, since a leading ! takes none away';
  if (has(/(^|[/\\])\.\.($|[/\\])/)) return 'must start at the root of the repository, with no .. in it';
  if (has(/^([A-Za-z]:|~[/\\]|\\\\|\w+:\/\/)/))
    return 'must start at the root of the repository, with no drive or host';
  if (has(/^\^|\\\.\w+\$$|\.[*+]\$$/)) return 'must be a glob such as infra/**, and no regular expression';
  if (/^[^(]*\*\*\s*[:|，、]/.test(entry)) return 'must be one glob, with each further one in an entry of its own';
  // As YAML leaves `[src/*.{js, ts}]`, or a shell a list with a blank in it.
  const count = (glob: string, brace: RegExp): number => glob.replace(/\\[{}]/g, '').split(brace).length;
  if (globs.some((glob) => count(glob, /\{/) !== count(glob, /\}/))) return 'must close each brace that it opens';
  return undefined;
}
