import { digest } from '@andon/cache';
import { withAlternates, filesOf, type Git, type Revision, setEntries } from '@andon/git';
import type { Refs } from '@andon/run';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { BaseContext } from '../base-context';
import { pathsAdded, pathsInHistory } from './hidden-history';
import { copyWithout } from './history-copy';

/** For a source that names none. */
const NO_REFS: Refs = { base: 'main', default: 'main', branches: [], tags: [] };

type Hide = ((path: string) => boolean) | undefined;

/** What git in a sandbox knows. Where a hidden file is in the history, its commits are copies without that file. */
export interface View {
  /** The base. */
  base: string;
  /** The change, or else the base. */
  head: string;
  baseBranch: string;
  defaultBranch: string;
  /** Names and their objects. */
  branches: [string, string][];
  tags: [string, string][];
  shallow: string[];
  /** Host folders. None holds a hidden file, or a commit of another run. */
  objects: string[];
}

type Named = Pick<View, 'base' | 'branches' | 'tags'>;

export async function viewOf(context: BaseContext, head: Revision, hide?: Hide): Promise<View> {
  const view = await baseView(context, hide);
  return head === context.base ? view : withChange(context, view, head, hide);
}

async function baseView({ cache, base, environment }: BaseContext, hide: Hide): Promise<View> {
  const refs = environment.source.refs ?? NO_REFS;
  const paths = hide ? [...new Set((await pathsInHistory(cache, base)).filter((path) => hide(path)))] : [];
  const copy = paths.length > 0 ? await copyWithout(cache, base, paths.toSorted()) : undefined;
  const history = copy?.objects ?? base.objects;
  const name = digest('names', base.commit, base.shallow, refs, paths);
  const entry = await cache.entry('views', name, async (folder) => {
    const shown = await (copy?.commits() ?? storedOf(base, refs));
    const git = writingTo(await objectFolderIn(folder), base.git, history);
    await writeFile(join(folder, 'names.json'), JSON.stringify(await namesOf(git, folder, base, refs, shown)));
  });
  const named = JSON.parse(await readFile(join(entry, 'names.json'), 'utf8')) as Named;
  return {
    ...{ ...named, head: named.base, baseBranch: refs.base, defaultBranch: refs.default },
    shallow: copy ? [] : base.shallow,
    objects: [...history, join(entry, 'objects')],
  };
}

/** The base and the named commits that are stored with it, each for itself. A shallow clone's history ends early. */
async function storedOf({ git, commit }: Revision, { branches, tags }: Refs): Promise<Map<string, string>> {
  const others = [...branches, ...tags].flatMap((ref) => (ref.commit === commit ? [] : ref.commit));
  const found = others.length > 0 ? await git.text(['cat-file', '--batch-check'], { input: others.join('\n') }) : '';
  return new Map([commit, ...(found.match(/^\w+(?= commit )/gm) ?? [])].map((stored) => [stored, stored]));
}

async function namesOf(
  git: Git,
  folder: string,
  base: Revision,
  refs: Refs,
  shown: ReadonlyMap<string, string>,
): Promise<Named> {
  const branches = new Map<string, string>();
  for (const { name, commit } of [...refs.branches, { name: refs.base, commit: base.commit }]) {
    if (shown.has(commit)) branches.set(name, shown.get(commit) ?? '');
  }
  const tags = new Map<string, string>();
  const annotated = new Map<string, string>();
  for (const { name, commit, taggedAtSeconds } of refs.tags) {
    const object = shown.get(commit);
    if (!object) continue;
    tags.set(name, object);
    if (taggedAtSeconds === undefined) continue;
    // `git describe` looks only at annotated tags, and prefers the newest.
    const file = join(folder, `tag-${annotated.size}`);
    const tagger = `Andon <andon@localhost> ${taggedAtSeconds} +0000`;
    await writeFile(file, `object ${object}\ntype commit\ntag ${name}\ntagger ${tagger}\n\n${name}\n`);
    annotated.set(name, file);
  }
  if (annotated.size > 0) {
    const objects = (await git.text(['hash-object', '-w', '-t', 'tag', ...annotated.values()])).split('\n');
    [...annotated.keys()].forEach((name, index) => tags.set(name, objects[index] ?? ''));
  }
  return { base: shown.get(base.commit) ?? '', branches: [...branches], tags: [...tags] };
}

/** Adds a pack of what the change has and the base lacks. */
async function withChange({ cache, base }: BaseContext, view: View, head: Revision, hide: Hide): Promise<View> {
  const hidden = hide ? filesOf(await head.tree()).filter((path) => hide(path)) : [];
  // A repair's commit stands on those of its pull request.
  const pushed = hide && base.parents ? await pathsAdded(cache, head, head.commit, base.commit) : [];
  const isCopy = view.base !== base.commit || hidden.length > 0 || pushed.some((path) => hide?.(path));
  const entry = await cache.entry('views', digest('change', head.commit, view.base, hidden, isCopy), async (folder) => {
    const objects = await objectFolderIn(folder);
    const git = writingTo(objects, head.git, [...head.objects, ...view.objects]).with({
      GIT_INDEX_FILE: join(folder, 'index'),
    });
    let { commit } = head;
    if (isCopy) {
      await git.text(['read-tree', commit]);
      await setEntries(git, commit, new Map(hidden.map((path) => [path, undefined])));
      const input = await git.text(['log', '-1', '--format=%B', commit]);
      commit = await git.text(['commit-tree', '-p', view.base, await git.text(['write-tree'])], { input });
    }
    await git.text(['pack-objects', '--revs', '--quiet', '--window=0', join(objects, 'pack/pack')], {
      input: `${commit}\n^${view.base}\n`,
    });
    await writeFile(join(folder, 'head'), commit);
  });
  return {
    ...view,
    head: await readFile(join(entry, 'head'), 'utf8'),
    objects: [...view.objects, join(entry, 'objects')],
  };
}

async function objectFolderIn(folder: string): Promise<string> {
  await mkdir(join(folder, 'objects/pack'), { recursive: true });
  return join(folder, 'objects');
}

const writingTo = (objects: string, git: Git, borrowed: readonly string[]): Git =>
  withAlternates(git, borrowed).with({ GIT_OBJECT_DIRECTORY: objects });
