import { isManifest } from '@andon/ecosystems';
import { prefixesOf, type TreeChanges } from '@andon/git';
import { matcherOf } from '@andon/run';
import { posix } from 'node:path';
import type { SetupResult } from '../workspace';

/** What one setup command was seen to do. Paths are relative to the workspace unless said otherwise. */
export interface Trace {
  /** Tracked files that it read, and tracked folders that it listed. `all` when that could not be observed. */
  inputs: string[] | 'all';
  /** Globs of further files that its entry says it depends on. */
  paths?: string[];
  /** It asked git for commits or tags, as one does that works out a version. */
  readsHistory: boolean;
  /** Tracked files that it wrote to. */
  altered: string[];
  /** The topmost of the files and folders that it created. */
  outputs: string[];
  /** Absolute sandbox paths to remove before it runs again: all that it made, apart from downloads. */
  derived: string[];
  /** It wrote nothing that lasts but package managers' copies of a registry. */
  onlyDownloads: boolean;
}

export interface SetupRecord {
  commands: SetupResult['commands'];
  traces: Trace[];
  /** Files that setup left outside dependency folders, any of which an agent may have to be kept from. */
  looseFiles: string[];
  hostsUsed: string[];
}

/** The first command whose result may differ on a tree with these changes, or -1. */
export function firstStale(traces: readonly Trace[], { altered, addedOrRemoved }: TreeChanges): number {
  // What such a command read cannot matter, unless it left something in /tmp for a later one.
  const last = traces.findLastIndex(({ onlyDownloads }) => !onlyDownloads);
  return traces.slice(0, last + 1).findIndex((trace) => {
    if (trace.inputs === 'all') return altered.length + addedOrRemoved.length > 0;
    const isNamed = matcherOf(trace.paths ?? []);
    if ([...altered, ...addedOrRemoved].some((path) => isNamed(path))) return true;
    const inputs = new Set(trace.inputs);
    const outputs = new Set(trace.outputs);
    return (
      altered.some((path) => inputs.has(path)) ||
      addedOrRemoved.some(
        (path) =>
          inputs.has(path) ||
          inputs.has(posix.dirname(path)) ||
          prefixesOf(path).some((prefix) => outputs.has(prefix)) ||
          // Looking for a file that is absent leaves no trace.
          (inputs.size > 0 && isManifest(path)),
      )
    );
  });
}
