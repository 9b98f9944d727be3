import { type Cache, digest } from '@andon/cache';
import { createGitDirectory, Git, type Revision, splitNul } from '@andon/git';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Readable } from 'node:stream';

const LOG = ['log', '--reverse', '--topo-order', '-z', '--format=%H %T %P%n%an <%ae>%n%ad%n%cn <%ce>%n%cd%n%B'];
const NO_DATE = '0 +0000';

export interface HistoryCopy {
  /** Host folders. */
  objects: string[];
  /** The commit that stands for each of the original's. */
  commits(): Promise<Map<string, string>>;
}

/** The base's history as if these paths had never existed. Made bundle by bundle, so a new base costs its new commits. */
export async function copyWithout(cache: Cache, base: Revision, paths: readonly string[]): Promise<HistoryCopy> {
  const { tips = [base.commit] } = base;
  const parts: string[] = [];
  const commits = async (): Promise<Map<string, string>> => {
    const lists = await Promise.all(parts.map((part) => readFile(join(part, 'copies.json'), 'utf8')));
    return new Map(lists.flatMap((list) => JSON.parse(list) as [string, string][]));
  };
  for (const [index, tip] of tips.entries()) {
    const name = digest('copy', tips.slice(0, index + 1), base.shallow, paths);
    const part = await cache.entry('views', name, (folder) =>
      cache.withScratch(async (scratch) => {
        const alternates = [...base.objects, ...parts.map((earlier) => join(earlier, 'objects'))];
        await createGitDirectory(scratch, { like: tip, alternates, shallow: base.shallow });
        await createGitDirectory(folder, { like: tip });
        await copyPart({ scratch, folder, tip, since: tips[index - 1], paths, earlier: await commits() });
      }),
    );
    parts.push(part);
  }
  return { objects: parts.map((part) => join(part, 'objects')), commits };
}

interface Part {
  /** A git directory that has the original, and the earlier parts of the copy. */
  scratch: string;
  folder: string;
  tip: string;
  since: string | undefined;
  paths: readonly string[];
  earlier: ReadonlyMap<string, string>;
}

/** Each commit is given its whole tree, because `git fast-export` loses a folder that took the place of a file. */
async function copyPart({ scratch, folder, tip, since, paths, earlier }: Part): Promise<void> {
  const git = Git.own(scratch);
  const records = splitNul(await git.text([...LOG, '--date=raw', tip, ...(since ? [`^${since}`] : [])]));
  const originals = records.map((record) => record.slice(0, tip.length));
  const marks = new Map(originals.map((commit, index) => [commit, `:${index + 1}`]));
  const removals = paths.map((path) => `D "${path.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"\n`).join('');

  function* commands(): Generator<string> {
    for (const record of records) {
      const [names = '', author, writtenAt, committer, committedAt, ...lines] = record.split('\n');
      const [commit = '', tree, ...parents] = names.trim().split(' ');
      const message = lines.join('\n');
      yield `reset refs/copy\ncommit refs/copy\nmark ${marks.get(commit)}\n`;
      yield `author ${author} ${writtenAt || NO_DATE}\ncommitter ${committer} ${committedAt || NO_DATE}\n`;
      yield `data ${Buffer.byteLength(message)}\n${message}\n`;
      for (const parent of parents) yield `merge ${marks.get(parent) ?? earlier.get(parent)}\n`;
      yield `M 040000 ${tree} ""\n${removals}\n`;
    }
    for (const mark of marks.values()) yield `get-mark ${mark}\n`;
  }
  const input = Readable.from(commands());
  const made = (await git.text(['fast-import', '--quiet', '--date-format=raw-permissive'], { input })).split('\n');
  const copies = new Map(originals.map((commit, index) => [commit, made[index]]));
  await git.text(['pack-objects', '--revs', '--quiet', '--delta-base-offset', join(folder, 'objects/pack/pack')], {
    input: `${copies.get(tip) ?? earlier.get(tip)}\n${since ? `^${earlier.get(since)}\n` : ''}`,
  });
  await writeFile(join(folder, 'copies.json'), JSON.stringify([...copies]));
}
