import { envFor, isManifest } from '@andon/ecosystems';
import { filesOf, isFile, joinNul, type Tree } from '@andon/git';
import { SANDBOX_HOME } from '@andon/sandbox';
import type { WorkingCopy } from '../working-copy';
import type { SetupResult } from '../workspace';
import type { SetupRecord } from './record';
import { type Bounds, runSetupCommand } from './shell';

const REBUILD_ENV = envFor('rebuild', SANDBOX_HOME);

/**
 * Removes what setup made from the command `from` on, and runs those commands again on the working copy's own files.
 * There is no network, because the code that runs now may be an agent's.
 */
export async function rebuild(
  copy: WorkingCopy,
  { record, from, tree }: { record: SetupRecord; from: number; tree: Tree },
  bounds: Bounds,
): Promise<SetupResult> {
  const traces = record.traces.slice(from);
  const altered = traces.flatMap((trace) => trace.altered).filter((path) => isFile(tree, path));
  await copy.runScript('xargs -0r rm -rf --', { stdin: joinNul(traces.flatMap(({ derived }) => derived)), home: true });
  // Brings back the files that setup altered, and those of the change that lay in a folder just removed.
  await copy.runScript('{ cat; git ls-files -z --deleted; } | git checkout-index -f -z --stdin', {
    stdin: joinNul(altered),
  });
  // Some installers build a local package again only when its manifest has a new time.
  await copy.runScript('xargs -0r touch -ch --', { stdin: joinNul(filesOf(tree).filter(isManifest)) });

  const commands: SetupResult['commands'] = [];
  for (const { command } of record.commands.slice(from)) {
    const result = await runSetupCommand((request) => copy.exec(request, REBUILD_ENV), command, bounds);
    commands.push(result);
    if (result.exitCode !== 0) return { ok: false, cached: false, commands };
  }
  return { ok: true, cached: false, commands };
}
