import { posix } from 'node:path';
import { readJunit } from './junit';
import type { ReportBuilder } from './report-builder';
import type { ReportFile, RunnerContext } from './runner';
import { readTap } from './tap';

async function isXml(file: ReportFile): Promise<boolean> {
  for await (const chunk of file.chunks()) if (chunk.trim()) return chunk.trimStart().startsWith('<');
  return false;
}

/** Reads a file that an entry's `report` names, as JUnit XML or as TAP. */
export async function readNamedReport(
  file: ReportFile,
  report: ReportBuilder,
  { root, cwd }: Pick<RunnerContext, 'root' | 'cwd'>,
): Promise<void> {
  const fileOf = (path: string): string | undefined => {
    const fromRoot = posix.relative(root, posix.resolve(root, cwd, path));
    return fromRoot.startsWith('../') ? undefined : fromRoot;
  };
  await ((await isXml(file)) ? readJunit(file, report, fileOf) : readTap(file, report));
}
