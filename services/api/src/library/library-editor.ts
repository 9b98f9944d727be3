import {
  builtInFiles,
  findDefinition,
  hashOf,
  layersOf,
  LAYOUT,
  parseDefinitionPath,
  planImport,
  problemsOfLayers,
} from '@andon/library';
import type { ImportReport, importRequestSchema, SaveDefinition } from '@andon/protocol';
import { applied, badRequest, Libraries, LibraryLog, valid, type Change, type Installed } from '@andon/run-requests';
import { Secrets } from '@andon/secrets';
import { unlessProblems, type Problem } from '@andon/settings';
import { Database } from '@andon/store';
import { Injectable } from '@nestjs/common';
import pLimit from 'p-limit';
import type { z } from 'zod';
import { ApiError } from '../http/api-error';

const keyOf = ({ file, message }: Problem): string => `${file}\n${message}`;
const changed = (message: string): ApiError => new ApiError(409, 'changed', message);
const notStored = (what: string): ApiError =>
  new ApiError(404, 'not_found', `${what} \`andon library list\` shows those that were.`);

/** Changes what is installed. Each change is validated against all the rest, and then recorded. */
@Injectable()
export class LibraryEditor {
  /** Keeps waiting changes from using up the connections. */
  private readonly queue = pLimit(1);

  constructor(
    private readonly database: Database,
    private readonly libraries: Libraries,
    private readonly log: LibraryLog,
    private readonly secrets: Secrets,
  ) {}

  async check(request: SaveDefinition): Promise<Problem[]> {
    const installed = await this.libraries.installed();
    return this.problemsOf(installed, changeOf(installed, request));
  }

  save(request: SaveDefinition, actor: string): Promise<void> {
    return this.serialized(async (installed) => {
      const { path, replaces } = request;
      const change = changeOf(installed, request);
      const hash = findDefinition(installed.layers, installed.stored, { path })?.hash;
      if (replaces === null && hash) throw changed(`${path} already exists. Edit it, or choose another name.`);
      if (replaces && replaces !== hash)
        throw changed(`${path} has changed since you read it. Read it again, and repeat your edit.`);
      await this.commit(installed, change, actor);
    });
  }

  reset(path: string, actor: string): Promise<void> {
    return this.serialized(async (installed) => {
      if (!Object.hasOwn(installed.stored.saved, path)) throw notStored(`No version of ${path} was saved.`);
      await this.commit(installed, { type: 'library.reset', path }, actor);
    });
  }

  import(request: z.output<typeof importRequestSchema>, actor: string): Promise<ImportReport> {
    return this.serialized(async (installed) => {
      const { files, report } = valid(planImport(request.files, request, installed.layers));
      const source = await this.secrets.clear(request.source.replace(/:\/\/[^/\s]*@/, '://'));
      const change = { type: 'library.imported', name: report.name, source, files } as const;
      if (request.dryRun) valid(unlessProblems(await this.problemsOf(installed, change), undefined));
      else await this.commit(installed, change, actor);
      return { ...report, installed: !request.dryRun };
    });
  }

  remove(name: string, actor: string): Promise<void> {
    return this.serialized(async (installed) => {
      if (!installed.stored.imports.some((each) => each.name === name))
        throw notStored('No library of that name was imported.');
      await this.commit(installed, { type: 'library.removed', name }, actor);
    });
  }

  private async commit(installed: Installed, change: Change, actor: string): Promise<void> {
    valid(unlessProblems(await this.problemsOf(installed, change), undefined));
    await this.log.append(change, actor);
    await this.libraries.installed();
  }

  /** A problem that was there before does not count, or two broken files could never be fixed one at a time. */
  private async problemsOf({ folders, stored, layers }: Installed, change: Change): Promise<Problem[]> {
    const given = 'files' in change ? change.files : {};
    const isGiven = (file: string): boolean =>
      'name' in change ? file.startsWith(`${change.name}: `) : Object.hasOwn(given, file);
    const before = new Set(problemsOfLayers(layers).map(keyOf));
    const after = problemsOfLayers(layersOf(folders, applied(stored, change)));
    const mayFix = !('files' in change) && layers.some((layer) => layer.problems.length > 0);
    const problems = mayFix ? [] : after.filter((problem) => isGiven(problem.file) || !before.has(keyOf(problem)));
    for (const [file, text] of Object.entries(given)) {
      const plain = text.replace(/^\uFEFF+/, '');
      const message = 'This looks like a credential, and would be stored for good. Take it out.';
      const [first] = await this.secrets.find(plain);
      if (first) problems.push({ file, line: plain.slice(0, first.start).split('\n').length, message });
    }
    return problems;
  }

  /** One change at a time among all replicas. */
  private serialized<T>(work: (installed: Installed) => Promise<T>): Promise<T> {
    return this.queue(() => this.database.exclusively('schema', async () => work(await this.libraries.installed())));
  }
}

/** Saving the built-in text hands the file back to Andon, so that upgrades reach it again. */
function changeOf({ layers }: Installed, { path, text }: SaveDefinition): Change {
  if (!parseDefinitionPath(path)) throw badRequest(`A definition's path is ${LAYOUT}.`);
  const builtIn = builtInFiles(layers).get(path);
  const hasOther = layers.some(
    ({ origin, files }) => (origin === 'imported' || origin === 'folder') && files.has(path),
  );
  if (builtIn && !hasOther && hashOf(builtIn.text) === hashOf(text)) return { type: 'library.reset', path };
  return { type: 'library.saved', path, files: { [path]: text } };
}
