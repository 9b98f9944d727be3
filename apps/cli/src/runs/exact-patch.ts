import type { RunView } from '@andon/protocol';
import { execa } from 'execa';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Api } from '../api/client';
import { withIntake } from './repository';

type Change = NonNullable<RunView['change']>;

/** The patch as git gives it, binary files included, from the run's bundles in a scratch repository. */
export async function exactPatch(api: Api, { source }: RunView, change: Change): Promise<Uint8Array> {
  const folder = await mkdtemp(join(tmpdir(), 'andon-patch-'));
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' };
  const git = execa({ cwd: folder, env, extendEnv: false, encoding: 'buffer', stripFinalNewline: false });
  try {
    await git`git init --bare --object-format=${change.commit.length === 64 ? 'sha256' : 'sha1'}`;
    await withIntake(({ createBranch }) => createBranch({ folder, branch: 'change', source, change, artifacts: api }));
    return (await git`git diff-tree -r -M --patch --binary ${source.baseCommit} ${change.commit}`).stdout;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
