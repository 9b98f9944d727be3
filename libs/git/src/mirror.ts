import { type Cache, digest } from '@andon/cache';
import type { Artifacts, Change, Source } from '@andon/run';
import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type BundleHeader, importBundle } from './bundle';
import { Git } from './git';
import { createGitDirectory } from './git-directory';
import { isFile, listTree, parseTree, type Tree } from './tree';

/** Marks a base that borrows from none of its bundles. */
const OWN_OBJECTS = 'own-objects';
const TREES_KEPT = 4;

/** A commit with everything that it needs, on this host. */
export interface Revision {
  commit: string;
  git: Git;
  /** The object folders that hold it and its history. */
  objects: string[];
  shallow: string[];
  /** Of a base: the parents that each change on it has. */
  parents?: string[];
  /** Of a base: the newest commit of each of its bundles, and last its own. */
  tips?: string[];
  tree: () => Promise<Tree>;
}

/**
 * Turns bundles into git directories. Each bundle is unpacked once, into a folder of its own, and a revision borrows
 * from just those it names. So no run can see another's commits, and there are no refs to lock.
 */
export class Mirror {
  constructor(
    private readonly cache: Cache,
    private readonly artifacts: Artifacts,
  ) {}

  async base({ baseCommit: commit, bundles, parents }: Source): Promise<Revision> {
    const objects: string[] = [];
    const shallow: string[] = [];
    const headers: BundleHeader[] = [];
    for (const bundle of bundles) {
      const pack = await this.cache.entry('packs', digest('pack', bundle), async (folder) => {
        await createGitDirectory(folder, { like: commit, alternates: objects });
        const header = await importBundle(Git.own(folder), this.artifacts, bundle);
        await writeFile(join(folder, 'header.json'), JSON.stringify(header));
        // A thin pack has been completed by now, and the folders it borrowed from may be pruned before it.
        await writeFile(join(folder, 'objects/info/alternates'), '');
      });
      objects.push(join(pack, 'objects'));
      const header = JSON.parse(await readFile(join(pack, 'header.json'), 'utf8')) as BundleHeader;
      shallow.push(...header.shallow);
      headers.push(header);
    }
    const folder = await this.cache.entry('bases', digest(commit, objects), async (staging) => {
      await createGitDirectory(staging, { like: commit, alternates: objects, shallow });
      const git = Git.own(staging);
      if (!(await git.commitOf(commit))) throw new Error(`The stored bundles do not hold the base commit ${commit}.`);
      await writeFile(join(staging, 'tree'), await listTree(git, commit));
      const input = `${[...headers.flatMap(({ heads }) => heads), `^${commit}`].join('\n')}\n`;
      if (await git.text(['rev-list', '-1', '--objects', '--stdin'], { input })) await keepOnly(staging, commit);
    });
    if (existsSync(join(folder, OWN_OBJECTS))) {
      return revisionAt(folder, { commit, objects: [join(folder, 'objects')], shallow, parents });
    }
    const tips = [...new Set([...headers.map((header) => header.commit), commit])];
    return revisionAt(folder, { commit, objects, shallow, parents, tips });
  }

  async change(base: Revision, { commit, tree, bundle }: Change): Promise<Revision> {
    const name = digest(commit, tree, bundle, base.commit, parentsOf(base), base.objects);
    const folder = await this.cache.entry('changes', name, async (staging) => {
      await createGitDirectory(staging, { like: commit, alternates: base.objects, shallow: base.shallow });
      const git = Git.own(staging);
      const header = await importBundle(git, this.artifacts, bundle);
      const found =
        header.commit === commit && (await git.text(['log', '-1', '--ignore-missing', '--format=%T %P', commit]));
      if (!found) throw new Error(`The bundle ${bundle} does not hold the commit ${commit}.`);
      if (found !== [tree, ...parentsOf(base)].join(' ')) {
        throw new Error(`The commit ${commit} is not the tree ${tree} on top of the base ${base.commit}.`);
      }
      await writeFile(join(staging, 'tree'), await listTree(git, commit));
    });
    return revisionAt(folder, { commit, objects: [...base.objects, join(folder, 'objects')], shallow: base.shallow });
  }

  /** The revision's files, as git checks them out. */
  async checkout({ commit, git }: Revision): Promise<string> {
    const entry = await this.cache.entry('checkouts', commit, async (folder) => {
      await mkdir(join(folder, 'files'));
      const env = { GIT_WORK_TREE: join(folder, 'files'), GIT_INDEX_FILE: join(folder, 'index') };
      await git.text(['-c', 'checkout.workers=0', 'read-tree', '--reset', '-u', commit], { env });
    });
    return join(entry, 'files');
  }
}

/** A sandbox reads all of a base's objects, so later commits and other branches in its bundles have to be out of reach. */
async function keepOnly(folder: string, commit: string): Promise<void> {
  const pack = ['pack-objects', '--revs', '--quiet', '--delta-base-offset', join(folder, 'objects/pack/pack')];
  await Git.own(folder).text(pack, { input: `${commit}\n` });
  await writeFile(join(folder, 'objects/info/alternates'), '');
  await writeFile(join(folder, OWN_OBJECTS), '');
}

function revisionAt(folder: string, facts: Omit<Revision, 'git' | 'tree'>): Revision {
  let tree: Promise<Tree> | undefined;
  return { ...facts, git: Git.own(folder), tree: () => (tree ??= treeIn(folder)) };
}

/** Every step of a run asks for the same two trees, several times. The most recently used comes last. */
const recentTrees = new Map<string, Tree>();

async function treeIn(folder: string): Promise<Tree> {
  const tree = recentTrees.get(folder) ?? parseTree(await readFile(join(folder, 'tree'), 'utf8'));
  recentTrees.delete(folder);
  recentTrees.set(folder, tree);
  for (const old of [...recentTrees.keys()].slice(0, -TREES_KEPT)) recentTrees.delete(old);
  return tree;
}

const parentsOf = (base: Pick<Revision, 'commit' | 'parents'>): string[] => base.parents ?? [base.commit];

export const parentOptions = (base: Pick<Revision, 'commit' | 'parents'>): string[] =>
  parentsOf(base).flatMap((parent) => ['-p', parent]);

/** Undefined where the commit has no such file. */
export async function textOf({ git, tree }: Revision, path: string): Promise<string | undefined> {
  const files = await tree();
  if (!isFile(files, path)) return undefined;
  return (await git.bytes(['cat-file', 'blob', `${files.get(path)?.object}`])).toString();
}

/** Puts more object folders in git's reach. */
export function withAlternates(git: Git, objects: readonly string[]): Git {
  const quoted = objects.map((path) => `"${path.replace(/["\\]/g, '\\$&')}"`);
  return git.with({ GIT_ALTERNATE_OBJECT_DIRECTORIES: quoted.join(':') });
}
