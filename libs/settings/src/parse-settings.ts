import { globListsOf, refuseBadGlobs } from './glob-lists';
import type { Parsed, TextFile } from './problem';
import { projectFileSchema, type ProjectFile } from './project-file';
import { parseYaml, type Located } from './yaml-file';

export function parseProjectFile(file: TextFile): Parsed<ProjectFile> {
  return contentOf(locateProjectFile(file));
}

export function locateProjectFile(file: TextFile): Parsed<Located<ProjectFile>> {
  const schema = projectFileSchema.superRefine((content, context) => refuseBadGlobs(globListsOf(content), context));
  return parseYaml(file, schema, { blankIsAbsent: true });
}

export function contentOf<T>(parsed: Parsed<Located<T>>): Parsed<T> {
  return parsed.ok ? { ok: true, value: parsed.value.content } : parsed;
}
