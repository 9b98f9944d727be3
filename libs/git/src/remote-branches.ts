import { Cache, digest } from '@andon/cache';
import type { Artifacts, Change, Source } from '@andon/run';
import { importBundle, writeBundle } from './bundle';
import { Git, GitError, splitNul } from './git';
import { createGitDirectory } from './git-directory';
import { gitWithRemote, openRemote, type Login } from './repository/remote';
import { parentOptions } from './mirror';

const MERGE_TREE = ['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z'];

export interface RemoteRequest {
  url: string;
  cacheDir: string;
  login?: Login;
  artifacts: Artifacts;
}

/** Fetches the remote, and gives `work` a scratch repository that borrows from the clone. */
export async function withRemote<T>(request: RemoteRequest, work: (remote: Remote) => Promise<T>): Promise<T> {
  const { git: clone, baseCommit: like } = await openRemote(request.url, undefined, request.cacheDir, request.login);
  const listed = await clone.text(['for-each-ref', '--format=%(refname:strip=2) %(objectname)', 'refs/heads']);
  const heads = new Map(listed.split('\n').map((line) => line.split(' ') as [string, string]));
  const objects = await clone.text(['rev-parse', '--path-format=absolute', '--git-path', 'objects']);
  return new Cache(request.cacheDir).withScratch(async (folder) => {
    await createGitDirectory(folder, { like, alternates: [objects], config: '[core]\nbare = true\n' });
    return work(new Remote(folder, request, heads));
  });
}

/** A remote's branches as they were just now, and the work of joining a change to them. */
export class Remote {
  private readonly git: Git;

  constructor(
    private readonly folder: string,
    private readonly request: RemoteRequest,
    readonly heads: ReadonlyMap<string, string>,
  ) {
    this.git = Git.own(folder);
  }

  /** Git with the remote `origin`, and a token that is fresh now. */
  signedIn(): Promise<Git> {
    return gitWithRemote(this.folder, this.request.url, this.request.login);
  }

  async holds(descendant: string, ancestor: string): Promise<boolean> {
    return (await this.git.commitOf(descendant)) !== undefined && this.git.isAncestor(ancestor, descendant);
  }

  forkPoint(first: string, second: string): Promise<string | undefined> {
    return this.git.optional(['merge-base', first, second]);
  }

  async add({ bundle, commit }: Change): Promise<void> {
    const header = await importBundle(this.git, this.request.artifacts, bundle);
    if (header.commit !== commit) throw new Error(`The bundle ${bundle} does not hold the commit ${commit}.`);
  }

  /** Exactly this commit, to exactly this branch. The refspec has no `+`, so the remote refuses to lose a commit. */
  async push(commit: string, branch: string): Promise<void> {
    const only = ['--no-follow-tags', '--no-signed', '--recurse-submodules=no'];
    await (await this.signedIn()).text(['push', '--quiet', ...only, 'origin', `${commit}:refs/heads/${branch}`]);
  }

  /** Merges each of `others` into `commit`. A conflict leaves its markers in the tree. */
  async merge(commit: string, others: readonly string[]): Promise<{ tree: string; conflicts?: string[] }> {
    const conflicts = new Set<string>();
    let head = commit;
    for (const other of others) {
      const output: Buffer[] = [];
      try {
        for await (const chunk of this.git.stream([...MERGE_TREE, head, other])) output.push(chunk);
      } catch (error) {
        // Exit code 1 with a tree is a conflict.
        if (!(error instanceof GitError) || error.exitCode !== 1 || output.length === 0) throw error;
      }
      const [tree = '', ...paths] = splitNul(Buffer.concat(output).toString());
      for (const path of paths) conflicts.add(path);
      head = await this.git.text(['commit-tree', '-p', head, '-p', other, '-m', 'Merge', tree]);
    }
    return { tree: await this.treeOf(head), conflicts: conflicts.size > 0 ? [...conflicts] : undefined };
  }

  treeOf(commit: string): Promise<string> {
    return this.git.text(['rev-parse', `${commit}^{tree}`]);
  }

  /** The parents of a commit that descends from both the base and what is already pushed. */
  async parentsOf(base: string, pushed: string | undefined): Promise<string[] | undefined> {
    if (!pushed) return undefined;
    return (await this.holds(pushed, base)) ? [pushed] : [pushed, base];
  }

  /** Stores a commit of this tree, with the parents that the source asks for and the message of `like`. */
  async commit({ baseCommit, parents }: Source, tree: string, like: string): Promise<Change> {
    const input = await this.git.text(['log', '-1', '--format=%B', like]);
    const onto = parentOptions({ commit: baseCommit, parents });
    const commit = await this.git.text(['commit-tree', ...onto, tree], { input });
    return { commit, tree, bundle: await this.bundle(commit, baseCommit) };
  }

  /** The source, moved on to a descendant of its base. */
  async advance(source: Source, baseCommit: string): Promise<Source> {
    if (baseCommit === source.baseCommit) return source;
    // An increment is only complete on top of a whole history, which a shallow clone did not give.
    const isWhole = source.key === digest(source.location, []);
    const bundle = await this.bundle(baseCommit, isWhole ? source.baseCommit : undefined);
    return { ...source, baseCommit, bundles: [...(isWhole ? source.bundles : []), bundle] };
  }

  private bundle(commit: string, since: string | undefined): Promise<string> {
    return this.request.artifacts.put(writeBundle(this.git, { commit, since }));
  }
}
