import { proxyVariables } from '@andon/egress/outgoing';
import { Refusal } from '@andon/home';
import type { ImportRequest } from '@andon/protocol';
import type { Parsed } from '@andon/settings';
import { execa } from 'execa';
import { existsSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { readImportFolder } from './read';

const CLONE_TIMEOUT_MS = 5 * 60_000;

const withoutLogin = (text: string): string => text.replace(/:\/\/[^/\s]*@/g, '://');

/** Checks out one commit. The URL may hold a token, so it is kept off the command line. */
async function clone(url: string, ref: string, folder: string): Promise<void> {
  const inherited = Object.entries(process.env).filter(([name]) => !/^GIT_(DIR|WORK_TREE|INDEX_FILE)$/.test(name));
  const index = Number(process.env.GIT_CONFIG_COUNT ?? 0);
  const env = {
    ...Object.fromEntries(inherited),
    ...proxyVariables(process.env),
    ...{ GIT_TERMINAL_PROMPT: '0', GIT_LFS_SKIP_SMUDGE: '1', GIT_CONFIG_COUNT: `${index + 1}` },
    ...{ [`GIT_CONFIG_KEY_${index}`]: 'remote.library.url', [`GIT_CONFIG_VALUE_${index}`]: url },
  };
  for (const args of [['init'], ['fetch', '--depth=1', '--', 'library', ref], ['checkout', 'FETCH_HEAD']]) {
    const options = { cwd: folder, env, extendEnv: false, reject: false, timeout: CLONE_TIMEOUT_MS };
    const { failed, stderr } = await execa('git', ['-c', 'core.hooksPath=/dev/null', ...args], options);
    if (!failed) continue;
    const cause = withoutLogin(stderr).split('\n')[0] || 'git did not finish';
    throw new Refusal(
      'bad_repository',
      `Cannot clone ${withoutLogin(url)}: ${cause}\nCheck the URL and --ref, and that \`git clone\` reaches it without a password.`,
    );
  }
}

/** The files of a folder, or of a git repository at `ref`. */
export async function fetchFiles(
  location: string,
  ref?: string,
): Promise<{ source: string; files: Parsed<ImportRequest['files']> }> {
  const isUrl = !existsSync(location) && /^([a-z][a-z0-9+.-]*:\/\/|[\w.@-]+:(?!:))/i.test(location);
  if (!isUrl && ref === undefined) return { source: resolve(location), files: await readImportFolder(location) };
  const source = isUrl ? location : resolve(location);
  const folder = await mkdtemp(join(tmpdir(), 'andon-import-'));
  try {
    await clone(source, ref ?? 'HEAD', folder);
    const files = await readImportFolder(folder);
    for (const problem of files.ok ? [] : files.problems)
      problem.file = problem.file.replace(folder, withoutLogin(source));
    return { source: withoutLogin(source), files };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
