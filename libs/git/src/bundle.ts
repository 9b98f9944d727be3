import type { Artifacts } from '@andon/run';
import { Readable } from 'node:stream';
import type { Git } from './git';
import { objectFormatOf } from './git-directory';

const MAX_HEADER_BYTES = 16 * 1024 * 1024;

export interface BundleHeader {
  commit: string;
  /** All that it names. One from `git bundle create` can hold several branches. */
  heads: string[];
  /** Commits whose parents the bundle lacks, because it came from a shallow clone. */
  shallow: string[];
}

/** A git bundle. `git bundle create` cannot make it: that needs a ref, and would leave one in the user's repository. */
export async function* writeBundle(
  git: Git,
  { commit, shallow = [], since }: { commit: string; shallow?: string[]; since?: string },
): AsyncGenerator<Uint8Array> {
  const header = [
    objectFormatOf(commit) === 'sha256' ? '# v3 git bundle\n@object-format=sha256' : '# v2 git bundle',
    ...(since ? [`-${since}`] : []),
    `${commit} HEAD`,
    ...shallow.map((boundary) => `${boundary} refs/shallow/${boundary}`),
  ];
  yield Buffer.from(`${header.join('\n')}\n\n`);
  const revisions = [...shallow.map((boundary) => `--shallow ${boundary}`), commit, ...(since ? [`^${since}`] : [])];
  yield* git.stream(['pack-objects', '--revs', '--stdout', '--quiet', '--thin', '--delta-base-offset'], {
    input: `${revisions.join('\n')}\n`,
  });
}

/** Adds a bundle's objects to a repository, and writes no ref. */
export async function importBundle(git: Git, artifacts: Pick<Artifacts, 'read'>, hash: string): Promise<BundleHeader> {
  let start = Buffer.alloc(0);
  let header: string | undefined;
  let failure: Error | undefined;
  async function* pack(): AsyncGenerator<Uint8Array> {
    try {
      for await (const chunk of artifacts.read(hash)) {
        if (header !== undefined) yield chunk;
        else {
          start = Buffer.concat([start, chunk]);
          const end = start.indexOf('\n\n');
          if (end < 0 && start.length > MAX_HEADER_BYTES) return;
          if (end < 0) continue;
          header = start.toString('utf8', 0, end);
          yield start.subarray(end + 2);
        }
      }
    } catch (error) {
      failure = error as Error;
    }
  }
  const input = Readable.from(pack());
  const ended = new Promise((resolve) => input.once('close', resolve));
  // The store's own error says more than git's "early EOF", and a wrong hash is only known after the last chunk.
  await git.bytes(['index-pack', '--stdin', '--fix-thin'], { input }).catch((error: Error) => (failure ??= error));
  input.destroy();
  await ended;
  if (failure) throw new Error(`The bundle ${hash} cannot be read: ${failure.message}`, { cause: failure });
  const heads = header?.match(/^[0-9a-f]+(?= )/gm) ?? [];
  const [commit] = heads;
  if (!commit) throw new Error(`The bundle ${hash} names no commit.`);
  return { commit, heads, shallow: header?.match(/(?<= refs\/shallow\/)[0-9a-f]+$/gm) ?? [] };
}
