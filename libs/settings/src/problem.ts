/** A file that a person wrote. `name` is how messages refer to it. */
export interface TextFile {
  name: string;
  text: string;
}

export interface Problem {
  file: string;
  /** Counted from 1. It is 0 when no line is at fault, as for a file that cannot be read. */
  line: number;
  message: string;
}

export type Parsed<T> = { ok: true; value: T } | { ok: false; problems: Problem[] };

/** The most bytes in a settings, workflow or agent file. */
export const MAX_FILE_BYTES = 256 * 1024;

const MAX_PROBLEMS_SHOWN = 20;
const MAX_QUOTED_CHARACTERS = 60;

export function refuse(file: string, line: number, message: string): { ok: false; problems: Problem[] } {
  return { ok: false, problems: [{ file, line, message }] };
}

export const problemsOf = (parsed?: Parsed<unknown>): Problem[] => (parsed?.ok === false ? parsed.problems : []);

/** The value when there is no problem, else the problems in the order of their lines. */
export function unlessProblems<T>(problems: Problem[], value: T): Parsed<T> {
  if (problems.length === 0) return { ok: true, value };
  return { ok: false, problems: problems.toSorted((a, b) => a.file.localeCompare(b.file) || a.line - b.line) };
}

/** One line of `file:line: cause` for each problem, safe to print on a terminal. */
export function describeProblems(problems: readonly Problem[]): string {
  const lines = problems
    .slice(0, MAX_PROBLEMS_SHOWN)
    .map(({ file, line, message }) => reveal(`${file}${line > 0 ? `:${line}` : ''}: ${message}`));
  if (problems.length > lines.length) lines.push(`and ${problems.length - lines.length} more`);
  return lines.join('\n');
}

/** A piece of a person's file, fit to stand in a message. */
export function quote(value: string): string {
  // A URL that is refused for its login must not have that login printed.
  const text = value.replace(/:\/\/[^\s/]*@/, '://…@');
  return `"${reveal(text.length > MAX_QUOTED_CHARACTERS ? `${text.slice(0, MAX_QUOTED_CHARACTERS)}…` : text)}"`;
}

// Control characters could drive a terminal, and an invisible one is often the very cause of the problem.
function reveal(text: string): string {
  return text.replace(
    /(?! )[\p{C}\p{Z}]/gu,
    (character) => `\\u${character.codePointAt(0)?.toString(16).padStart(4, '0')}`,
  );
}
