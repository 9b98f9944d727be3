import { posix } from 'node:path';
import { isBelow } from './folders';
import { References, type Part } from './references';
import type { Member, Repository } from './project-files';

const MAX_GLOBS = 40;
const NEEDS_NO_ESCAPE = /^[\p{L}\p{N}_@/. -]+$/u;

export interface CheckScope {
  /** Everything but the projects that this one was seen not to use. Undefined when that is everything. */
  paths?: string[];
  /** The folders of the projects that it uses, its own included. */
  uses: string[];
}

/** For each project's folder, the files in which a change could break it. */
export async function findCheckScopes(repository: Repository, projects: Member[]): Promise<Map<string, CheckScope>> {
  const folders = [...new Set(projects.map(({ folder }) => folder))];
  const innermost = folders.filter((folder) => !folders.some((other) => isBelow(folder, other)));
  const parts = divide(repository.files, innermost).map((part) => ({
    ...part,
    name: projects.find(({ folder, name }) => name && folder === part.path)?.name,
  }));
  const references = new References(repository, parts);

  const scopes = new Map<string, CheckScope>();
  for (const folder of folders) {
    const used = innermost.length > 1 ? [...(await references.usedBy(folder))] : parts;
    const uses = folders.filter((other) => used.some(({ path }) => path === other || isBelow(other, path)));
    const unused = innermost.filter((other) => !uses.includes(other));
    scopes.set(folder, {
      uses,
      paths: unused.length > 0 ? globsOf(divide(repository.files, unused), unused) : undefined,
    });
  }
  return scopes;
}

/** The given folders, and the largest files and folders that lie beside them. */
function divide(files: readonly string[], folders: readonly string[]): Part[] {
  const above = new Set(folders.flatMap((folder) => stepsTo(folder).slice(0, -1)));
  const parts = new Map<string, Part>();
  for (const file of files) {
    const path = stepsTo(file).find((step) => !above.has(step)) ?? file;
    const part = parts.get(path) ?? { path, files: [] };
    part.files.push(file);
    parts.set(path, part);
  }
  return [...parts.values()];
}

const stepsTo = (path: string): string[] => path.split('/').map((_, index, all) => all.slice(0, index + 1).join('/'));

function globsOf(parts: Part[], unused: readonly string[]): string[] | undefined {
  // `*` would match every folder too. This form also takes in a settings file that the change itself adds.
  const loose = unused.flatMap(stepsTo).map((step) => posix.dirname(step));
  const named = parts.filter(({ path }) => !unused.includes(path) && !posix.basename(path).includes('.'));
  const globs = new Set([
    ...named.map(({ path, files }) => (files[0] === path ? path : `${path}/**`)),
    ...loose.map((folder) => posix.join(folder, '*.*')),
  ]);
  const isPlain = [...loose, ...named.map(({ path }) => path)].every(
    (path) => NEEDS_NO_ESCAPE.test(path) && path === path.trim(),
  );
  return isPlain && globs.size <= MAX_GLOBS ? [...globs] : undefined;
}
