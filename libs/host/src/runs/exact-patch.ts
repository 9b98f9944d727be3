import { createBranch } from '@andon/git';
import { withTemporaryFolder } from '@andon/home';
import type { RunView } from '@andon/protocol';
import type { Artifacts } from '@andon/run';
import { execa } from 'execa';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

type Change = Pick<NonNullable<RunView['change']>, 'commit' | 'bundle'>;

/**
 * The patch as git gives it, binary files included, from the run's bundles in a scratch repository. With `packed`, every
 * file is in git's binary form.
 */
export function exactPatch(
  artifacts: Artifacts,
  { source }: Pick<RunView, 'source'>,
  change: Change,
  { packed = false } = {},
): Promise<Uint8Array> {
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' };
  return withTemporaryFolder('andon-patch-', async (folder) => {
    const git = execa({ cwd: folder, env, extendEnv: false, encoding: 'buffer', stripFinalNewline: false });
    await git`git init --bare --object-format=${change.commit.length === 64 ? 'sha256' : 'sha1'}`;
    await createBranch({ folder, branch: 'change', source, change, artifacts });
    if (packed) {
      await mkdir(join(folder, 'info'), { recursive: true });
      await writeFile(join(folder, 'info/attributes'), '* -diff\n');
    }
    return (await git`git diff-tree -r -M --patch --binary ${source.baseCommit} ${change.commit}`).stdout;
  });
}

const countRedactions = (patch: string): number => patch.split('[secret removed').length;

/** For `git apply`. Where the stored diff hides a secret, it is kept as a comment, over a patch that shows none. */
export async function applicablePatch(
  api: Artifacts,
  run: RunView,
  change: Change,
  stored: string,
): Promise<Uint8Array> {
  const exact = Buffer.from(await exactPatch(api, run, change));
  if (countRedactions(stored) <= countRedactions(exact.toString())) return exact;
  const comment = stored
    .trimEnd()
    .split('\n')
    .map((line) => `# ${line}\n`);
  return Buffer.concat([Buffer.from(comment.join('')), await exactPatch(api, run, change, { packed: true })]);
}
