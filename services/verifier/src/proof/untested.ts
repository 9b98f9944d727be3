import { configuresRunner, isManifest, isSourceFile } from '@andon/ecosystems';
import { MOST_TESTS_NAMED, type Hunk } from '@andon/run';
import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import type { ChangeFacts, FileVersions } from '../verdict/change-facts';
import { failed, sameCheck } from '../verdict/results';
import { editsOf, putBack, type Edit } from './hunks';
import { durationOf, type Trial } from './trial';

const SHORTEST_BUDGET_MS = 15_000;
const SHARE_OF_SUITE = 0.5;
const DATA = /\.(json5?|ya?ml|toml|csv|tsv|xml|ini|properties|sql|sh|html?|vue|svelte)$/i;
const DOCS = /(^|\/)(docs?|examples?|\.[^/]+)(\/|$)/i;
// `#[`, `#!` and `#include` are code, and so are `*pointer` and `--count`.
const COMMENT = /^\s*($|\/\/|\/\*(?!.*\*\/\s*\S)|\*(\s|\/|$)|#(\s|#|$)|--\s|<!--)/;

export interface Untested {
  untested?: Hunk[];
  untried?: Hunk[];
}

type Candidate = { file: FileVersions; edit: Edit };

/** The edits to what the product does. */
export function sourceEdits({ files, isTest }: ChangeFacts): Candidate[] {
  const isSource = ({ path, after, isBinary }: FileVersions): boolean =>
    after !== undefined &&
    !isBinary &&
    (isSourceFile(path) || DATA.test(path)) &&
    ![isTest, isManifest, configuresRunner].some((is) => is(path)) &&
    !DOCS.test(path);
  const codeOf = (lines: readonly string[]): string =>
    lines.flatMap((line) => (COMMENT.test(line) ? [] : line.replace(/\s+(\/\/|#) [^'"`]*$/, '').trimEnd())).join('\n');
  return files.filter(isSource).flatMap((file) =>
    editsOf(file)
      .filter(({ isTest, added, removed }) => !isTest && codeOf(added) !== codeOf(removed))
      .map((edit) => ({ file, edit })),
  );
}

export const hunksOf = (candidates: readonly Candidate[]): Hunk[] =>
  candidates.slice(0, MOST_TESTS_NAMED).map(({ edit: { file, startLine, endLine } }) => ({ file, startLine, endLine }));

/** Puts back one hunk at a time, and lists those that the trial's tests do not notice. `suiteMs` bounds its time. */
export async function findUntested(trial: Trial, candidates: readonly Candidate[], suiteMs: number): Promise<Untested> {
  const control = await trial.control;
  const hasTests = (await trial.outcomes(control)).length > 0;
  const budgetMs = Math.max(SHORTEST_BUDGET_MS, SHARE_OF_SUITE * suiteMs);
  const lastStartMs = performance.now() + budgetMs - durationOf(control);

  const results = await pLimit(availableParallelism()).map(candidates, async ({ file, edit }) => {
    if (!hasTests || performance.now() > lastStartMs) return 'untried';
    const title = `The change without its hunk at ${edit.file}:${edit.startLine}`;
    const runs = await trial.run({ title, restorations: [putBack(file, [edit])] });
    if (runs.some(({ fault }) => fault === 'timeout')) return 'untried';
    const breaksBuild = runs.some((run) => failed(run) && sameCheck(control, run)?.exitCode === 0);
    return breaksBuild || (await trial.outcomes(runs)).some(({ there }) => there?.status !== 'passed')
      ? 'noticed'
      : 'untested';
  });
  const those = (wanted: string): Hunk[] => hunksOf(candidates.filter((_, index) => results[index] === wanted));
  return { untested: those('untested'), untried: those('untried') };
}
