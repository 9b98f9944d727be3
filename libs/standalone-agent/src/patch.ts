import type { Diff } from '@andon/git';
import { checkLinks, checkProtectedPaths, checkRolePaths, checkSecrets, touchedPaths } from '@andon/guards';
import type { PathKind, Protection } from '@andon/guards';
import { Refusal } from '@andon/home';
import { exactPatch } from '@andon/host/exact-patch';
import type { Artifacts, Reason, Source } from '@andon/run';
import type { Secrets } from '@andon/secrets';
import { lostBytesRecord, scanChange } from '@andon/step/standalone';
import type { ReadCommitted, Workspace } from '@andon/workspace';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { AGENT_EXIT } from './exit-codes';

export type SavedPatch = { file: string; files: string[]; lockfilesStale: boolean };
type Rules = { secrets: Secrets; protection: Protection; kind?: PathKind };

/** The guards of a run that need no plan and no reviewer. A command gets past the file tools' own checks. */
async function judge(diff: Diff, read: ReadCommitted, rules: Rules): Promise<Reason | undefined> {
  const paths = touchedPaths(diff.files);
  return (
    checkSecrets(await scanChange(rules.secrets, diff.files, read)).refusal ??
    checkProtectedPaths(paths, rules.protection).refusal ??
    (rules.kind && checkRolePaths(paths, rules.kind).refusal) ??
    checkLinks(diff.files).refusal ??
    lostBytesRecord(diff)?.refusal
  );
}

/** Saves what a writer left, even if a guard refuses it. */
export async function savePatch(
  workspace: Workspace,
  { file, source, artifacts }: { file: string; source: Source; artifacts: Artifacts },
  rules: Rules,
): Promise<{ patch?: SavedPatch; refusal?: Refusal }> {
  let refusal: Refusal | undefined;
  const snapshot = await workspace.snapshot('', async (diff, read) => {
    const reason = diff.files.length > 0 && (await judge(diff, read, rules));
    if (!reason) return;
    const message = `The patch is saved, but a run would refuse it and say: ${reason.message}`;
    refusal = new Refusal(reason.code, message, AGENT_EXIT.failed);
  });
  const files = snapshot.diff.files.map(({ path }) => path);
  if (files.length === 0) return {};
  const patch = await exactPatch(artifacts, { source }, snapshot);
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, patch);
  return { patch: { file, files, lockfilesStale: snapshot.lockFailure !== undefined }, refusal };
}
