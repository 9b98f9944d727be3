import type { Run } from '@andon/run';
import { valid } from '@andon/run-requests';
import { parseProjectFile, type ProjectFile, type TextFile } from '@andon/settings';

export const projectFileOf = (file?: TextFile | null): ProjectFile =>
  valid(parseProjectFile(file ?? { name: 'andon.yaml', text: '' }));

/** A schedule's cap on files holds whatever the repository's own file says. */
export function capped(file: ProjectFile, origin: Run['origin']): ProjectFile {
  if (origin?.kind !== 'schedule') return file;
  return { ...file, limits: { ...file.limits, files: Math.min(origin.files, file.limits.files ?? Infinity) } };
}
