import type { ImportReport } from '@andon/protocol';
import type { Located, Parsed, Problem } from '@andon/settings';
import { stringify } from 'yaml';
import type { Library } from '../library';

type Note = ImportReport['used'][number];
/** A line of a file, or the whole file by its name. */
export type Location = Pick<Problem, 'file' | 'line'> | string;

export interface Context {
  builder: LibraryBuilder;
  /** The library's name. */
  name: string;
  isWarp: boolean;
  /** What is installed, without any earlier version of this library. */
  others: Library;
  /** Each agent's name in the folder, and the one that it is installed under. */
  agentNames: Map<string, string>;
}

const lineOf = (where: Location): Pick<Problem, 'file' | 'line'> =>
  typeof where === 'string' ? { file: where, line: 0 } : { file: where.file, line: where.line };

export const atKey = ({ problemAt }: Located<unknown>, ...path: (string | number)[]): Problem => problemAt(path, '');

/** A name that a workflow's node and a command line can carry. */
export const slugOf = (name: string, maxLength = 40): string =>
  name
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .replace(/[^a-z0-9_]+/g, '-')
    .replace(/^[^a-z]+/, '')
    .slice(0, maxLength)
    .replace(/-$/, '');

/** `library-given`, with a number if need be: cut to length, two libraries' names can be the same. */
export function freeName(library: string, given: string, isTaken: (name: string) => boolean): string {
  const stem = slugOf(`${library.slice(0, 20)}-${given}`, 36);
  let name = stem;
  for (let number = 2; isTaken(name); number++) name = `${stem}-${number}`;
  return name;
}

/** The library that an import will install, and the account of how it came to be. */
export class LibraryBuilder {
  readonly files: Record<string, string> = {};
  readonly problems: Problem[] = [];
  readonly notes: Record<'used' | 'translated' | 'leftOut', Note[]> = { used: [], translated: [], leftOut: [] };
  readonly used = this.noter('used');
  readonly translated = this.noter('translated');
  readonly leftOut = this.noter('leftOut');

  private noter(kind: keyof LibraryBuilder['notes']): (where: Location, note: string) => void {
    return (where, note) => void this.notes[kind].push({ ...lineOf(where), note });
  }

  refuse(where: Location, message: string): void {
    this.problems.push({ ...lineOf(where), message });
  }

  take<T>(parsed: Parsed<T>): T | undefined {
    if (!parsed.ok) this.problems.push(...parsed.problems);
    return parsed.ok ? parsed.value : undefined;
  }

  /** Reports the keys that Andon does not take. Warp's format drifts, so an unknown one is never a refusal. */
  leaveOutKeys(located: Located<object>, taken: readonly string[], within: string[] = []): void {
    const content = within.reduce((outer, key) => (outer as Record<string, object>)[key] ?? {}, located.content);
    for (const key of Object.keys(content).filter((each) => !taken.includes(each))) {
      const reason = REASONS.get(key) ?? 'Andon does not know this key.';
      this.leftOut(atKey(located, ...within, key), `${[...within, key].join('.')}: ${reason}`);
    }
  }

  write(source: string, path: string, header: object, body: string): void {
    if (Object.hasOwn(this.files, path))
      this.refuse(source, `Another file of this library also becomes ${path}. Rename one of them.`);
    this.files[path] = `---\n${stringify(header, { aliasDuplicateObjects: false })}---\n\n${body}\n`;
  }
}

const REASONS = new Map(
  Object.entries({
    'runner environmentId workerHost cloudProviders': "Commands run in Andon's sandbox, on the host's toolchains.",
    'secrets auth credentialStrategy': "Credentials are the operator's, and no agent sees one.",
    mcpServers: "An agent holds only its role's tools. No server was started.",
    'allowed-tools': 'A skill grants no tool.',
    networkPolicy: 'Agents have no network.',
    spawnableBy: 'The workflow decides what runs next.',
    idleTimeoutMinutes: 'limits.stepMinutes in config.yaml bounds a step.',
    'repositories codeForges': 'The library applies to every repository. Projects are set in config.yaml.',
    integrations: 'Where tickets come from is set in config.yaml.',
    selfImprovement: 'A score never changes a definition or a run.',
    'alias blueprint license compatibility metadata': 'It has no meaning in Andon.',
  }).flatMap(([keys, reason]) => keys.split(' ').map((key) => [key, reason] as const)),
);
