import { readUserFile } from '@andon/library';
import { parseYaml, type Located, type Path, type Problem, type ProjectFile } from '@andon/settings';
import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { readdir, readFile } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve } from 'node:path';
import type { ZodType } from 'zod';
import { caseFileSchema, isInside, repositoryFileSchema } from './case-file';
import type { CaseFile, Files, Place, RepositoryFile, ReviewFile, TicketFile } from './case-file';
import { insertDefect } from './insert-defect';

export type CaseRepository =
  ({ name: string } & RepositoryFile) | { location: string; commit: string } | { bundles: string[]; commit: string };

export interface HiddenTests {
  commands: string[];
  files: Files;
  /** The fewest tests that the commands must report as passed. */
  passing?: number;
}

/** A unified diff, or the files that differ from the base. */
export type Patch = string | Files;

interface Common {
  name: string;
  about: string;
  /** Changes with anything that could change the case's result. */
  digest: string;
  repository: CaseRepository;
  settings?: ProjectFile;
  baseFails: boolean;
  ticket: string;
}

interface TicketParts extends Pick<TicketFile, 'kind' | 'expect'> {
  hidden?: HiddenTests;
  solution?: Files;
}

interface ReviewParts extends Pick<ReviewFile, 'kind' | 'demonstration'> {
  defect: Patch;
  planted: Place[];
  twin?: Patch;
}

export type TicketCase = Common & TicketParts;
export type ReviewCase = Common & ReviewParts;
export type Case = TicketCase | ReviewCase;

export class InvalidCaseError extends Error {
  constructor(readonly problems: Problem[]) {
    super(problems[0]?.message);
  }
}

export async function readYaml<T>(path: string, schema: ZodType<T>): Promise<Located<T>> {
  const file = await readUserFile(path);
  const parsed = file.ok ? parseYaml(file.value, schema) : file;
  if (!parsed.ok) throw new InvalidCaseError(parsed.problems);
  return parsed.value;
}

/** Every file below a folder. One that would be dropped or garbled could fail every fix, and so is refused. */
export async function readFiles(folder: string): Promise<Files> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const files: Files = {};
  for (const entry of entries.filter((each) => !each.isDirectory())) {
    const path = relative(folder, join(entry.parentPath, entry.name));
    const content = entry.isFile() && isInside(path) ? await readFile(join(folder, path)) : undefined;
    if (!content || !isUtf8(content)) throw new Error(`${path} is a link, part of .git or not UTF-8 text`);
    files[path] = content.toString();
  }
  return Object.fromEntries(Object.entries(files).sort(([a], [b]) => (a < b ? -1 : 1)));
}

class CaseReader {
  constructor(
    private readonly folder: string,
    private readonly located: Located<CaseFile>,
  ) {}

  refuse(at: Path, message: string): never {
    throw new InvalidCaseError([this.located.problemAt(at, message)]);
  }

  async repository({ files, location = '', bundles, commit = '' }: CaseFile['repository']): Promise<CaseRepository> {
    if (bundles) return { bundles: bundles.map((bundle) => resolve(this.folder, bundle)), commit };
    if (!files) return { location: location.startsWith('.') ? resolve(this.folder, location) : location, commit };
    const { content } = await readYaml(resolve(this.folder, files), repositoryFileSchema);
    return { name: basename(files, '.yaml'), ...content };
  }

  async ticket({ kind, expect, hidden, solution }: TicketFile): Promise<TicketParts> {
    if (expect.status === 'ready' && !hidden)
      this.refuse([], 'A ticket that should end ready needs `hidden` tests, or only the agents would vouch for it.');
    if (expect.status === 'ready' && expect.reason) this.refuse(['expect'], 'A ready run has no reason. Remove it.');
    return {
      kind,
      expect,
      hidden: hidden && { ...hidden, files: await this.files(['hidden', 'files'], hidden.files) },
      solution: solution === undefined ? undefined : await this.files(['solution'], solution),
    };
  }

  async review(file: ReviewFile): Promise<ReviewParts> {
    const { kind, change, patch, twinPatch, planted, demonstration } = file;
    if (change && file.plant && !patch && !twinPatch && !planted) {
      if (!file.repository.files) this.refuse(['change'], '`change` needs a repository of `files`. Give a `patch`.');
      const cause = '`clean` must occur exactly once in that file of `change`, and differ from `planted`.';
      const { files, place } = insertDefect(change, file.plant) ?? this.refuse(['plant'], cause);
      return { kind, defect: files, planted: [place], twin: change, demonstration };
    }
    if (!patch || !planted || change || file.plant)
      this.refuse([], 'A review case needs `change` and `plant`, or else `patch` and `planted`.');
    const twin = twinPatch && (await this.text(['twinPatch'], twinPatch));
    return { kind, defect: await this.text(['patch'], patch), planted, twin, demonstration };
  }

  private async files(at: Path, given: Files | string): Promise<Files> {
    if (typeof given !== 'string') return given;
    const files = await this.beside(at, given, readFiles);
    return Object.keys(files).length > 0 ? files : this.refuse(at, 'That folder holds no file.');
  }

  private async text(at: Path, name: string): Promise<string> {
    return (await this.beside(at, name, (path) => readFile(path, 'utf8'))) || this.refuse(at, 'That file is empty.');
  }

  private beside<T>(at: Path, name: string, read: (path: string) => Promise<T>): Promise<T> {
    return read(resolve(this.folder, name)).catch(({ code, message }: NodeJS.ErrnoException) =>
      this.refuse(at, code ? `This cannot be read (${code}). Its path starts from the case's folder.` : `${message}.`),
    );
  }
}

export async function loadCase(path: string): Promise<Case> {
  const located = await readYaml(path, caseFileSchema);
  const { content } = located;
  const { about, settings, baseFails, ticket } = content;
  const reader = new CaseReader(dirname(path), located);
  const repository = await reader.repository(content.repository);
  const parts = content.kind === 'ticket' ? await reader.ticket(content) : await reader.review(content);
  // Where a commit is kept makes no difference.
  const substance = ['commit' in repository ? repository.commit : repository, settings, baseFails, ticket, parts];
  const digest = createHash('sha256').update(JSON.stringify(substance)).digest('hex').slice(0, 16);
  const name = basename(path).replace(/\.ya?ml$/, '');
  return { name, about, digest, repository, settings, baseFails, ticket, ...parts };
}
