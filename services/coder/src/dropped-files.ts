import { testPathTest } from '@andon/guards';
import { isLockfile, manifestOf } from '@andon/ecosystems';
import { conflictedPaths, currentPlan, mergesOf, type Change, type Run } from '@andon/run';
import { posix } from 'node:path';

/** The files of the change so far that an earlier plan of this run named, and the current one does not. */
export function droppedFiles(run: Run): string[] {
  const { change } = run;
  const plan = currentPlan(run);
  if (!plan || !change) return [];
  const planned = plan.result?.planned ?? [];
  const earlier = run.steps.filter(({ step }) => step < plan.step);
  const named = new Set(earlier.flatMap(({ result }) => result?.planned ?? []));
  // Any plan lets a writer change tests, so one that is written again after the new plan stays.
  const predatesPlan = earlier.some(({ result }) => result?.change?.commit === change.commit);
  const isTest = testPathTest(run.settings.project.testPaths);
  const conflicts = conflictedPaths(run);
  // A repair can put a file back as the base has it, which takes it off the list of changed files.
  const touched = [...new Set([...change.files, ...(inheritedChange(run)?.files ?? [])])];

  const dropped = touched.filter(
    (path) =>
      named.has(path) &&
      !planned.includes(path) &&
      !planned.includes(manifestOf(path) ?? '') &&
      (predatesPlan || !(isTest(path) || isLockfile(path))),
  );
  const lockfiles = touched.filter((path) => dropped.some((manifest) => locks(path, manifest)));
  return [...new Set([...dropped, ...lockfiles])].filter((path) => !conflicts.includes(path));
}

/** What dropped files go back to, if not to the base: people's work on a pull request is not this run's to undo. */
export function inheritedChange(run: Run): (Change & { files: string[] }) | undefined {
  return run.given || run.source.parents ? (mergesOf(run).at(-1)?.change ?? run.given) : undefined;
}

/** In a workspace, the lockfile is in a folder above the manifest. */
function locks(lockfile: string, manifest: string): boolean {
  const own = manifestOf(lockfile);
  if (own === undefined || posix.basename(own) !== posix.basename(manifest)) return false;
  return manifest.startsWith(own.slice(0, -posix.basename(own).length));
}
