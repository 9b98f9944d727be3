import { configSchema, type Config } from './config';
import type { Parsed, TextFile } from './problem';
import { projectFileSchema, type ProjectFile } from './project-file';
import { checkForgeReferences } from './sections/forges';
import { parseYaml, type Located } from './yaml-file';

export function parseConfig(file: TextFile): Parsed<Config> {
  return contentOf(parseYaml(file, configSchema.superRefine(checkForgeReferences), { blankIsAbsent: true }));
}

export function parseProjectFile(file: TextFile): Parsed<ProjectFile> {
  return contentOf(locateProjectFile(file));
}

export function locateProjectFile(file: TextFile): Parsed<Located<ProjectFile>> {
  return parseYaml(file, projectFileSchema, { blankIsAbsent: true });
}

export function contentOf<T>(parsed: Parsed<Located<T>>): Parsed<T> {
  return parsed.ok ? { ok: true, value: parsed.value.content } : parsed;
}
