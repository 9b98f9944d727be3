import type { z } from 'zod';
import { pathsOf } from './command-entry';
import type { Path } from './schema-lookup';
import { globProblem } from './glob-text';
import type { ProjectFile } from './project-file';

export interface GlobList {
  path: Path;
  entries: readonly string[];
}

export function globListsOf(file: ProjectFile): GlobList[] {
  const ofCommands = (['setup', 'verify'] as const).flatMap((key) =>
    (file[key] ?? []).map((entry, index) => ({ path: [key, index, 'paths'], entries: pathsOf(entry) ?? [] })),
  );
  return [
    { path: ['protectedPaths'], entries: file.protectedPaths },
    { path: ['testPaths'], entries: file.testPaths ?? [] },
    { path: ['ui', 'paths'], entries: file.ui?.paths ?? [] },
    ...ofCommands,
  ];
}

/** Apart from the schemas, which also read the settings that runs have stored. */
export function refuseBadGlobs(lists: readonly GlobList[], context: z.RefinementCtx): void {
  for (const { path, entries } of lists) {
    for (const [index, message] of entries.map(globProblem).entries()) {
      if (message) context.addIssue({ code: 'custom', path: [...path, index], message });
    }
  }
}
