import { isManifest } from '@andon/ecosystems';
import { type Cache, digest, ignore, removeFolder } from '@andon/cache';
import { compareTrees, isFile, type Tree, type TreeEntry } from '@andon/git';
import { matcherOf } from '@andon/run';
import { type Sandbox, strictShell } from '@andon/sandbox';
import { pathsOf } from '@andon/settings';
import { readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Environment } from '../workspace';
import type { BaseContext } from '../base-context';
import { createClone } from '../view/clone';
import { viewOf } from '../view/view';
import { type DependencyChange, install, layersIn } from './install';
import { firstStale, type SetupRecord } from './record';

const MAX_CANDIDATES = 4;

export interface Prepared extends SetupRecord {
  cached: boolean;
  layers: { workspace: string; home: string };
  /** The files that it was made on. */
  tree: Tree;
  /**
   * Set when a command failed. That may have been an outage, so the result is cached only if it proved enough, and is
   * otherwise removed. To be called when its layers are out of use.
   */
  release?: (isWorthKeeping: boolean) => Promise<void>;
}

export function environmentKey({ source, setup, env }: Environment, sandbox: Sandbox): string {
  // What passed under one way of running entries says nothing about another.
  return digest(source.key, setup, strictShell(''), Object.entries(env).sort(), sandbox.fingerprint);
}

/**
 * Setup's result for this base, or for the base with a change's dependencies. One made on another commit serves when
 * nothing that setup looked at differs.
 */
export async function prepare(
  context: BaseContext,
  signal: AbortSignal,
  change?: DependencyChange,
): Promise<Prepared | undefined> {
  const { cache, environment, sandbox, base, checkout } = context;
  if (environment.setup.length === 0) return undefined;
  const tree = change?.tree ?? (await base.tree());
  const isNamed = matcherOf(environment.setup.flatMap((entry) => pathsOf(entry) ?? []));
  const before = await base.tree();
  const manifests = [...before].filter(([path]) => isFile(before, path) && (isManifest(path) || isNamed(path)));
  // An agent chose a change's packages, so what they installed never serves a base, even one that merged the change.
  const family = digest(environmentKey(environment, sandbox), manifests, change?.key);
  const name = `${family}-${digest(base.commit, environment.source.refs?.tags)}`;

  const find = async (): Promise<Prepared | undefined> => {
    const exact = await cache.find('setups', name);
    return exact ? load(exact, true) : findRelative(cache, family, tree);
  };
  const build = async (): Promise<Prepared> => {
    const view = await viewOf(context, base);
    const folder = await cache.scratch();
    const store = (): Promise<string> => cache.add('setups', name, (staging) => rename(folder, staging));
    try {
      // The result serves many runs, so it is made on the base's branch and not on this run's.
      const clone = await createClone(join(folder, 'clone'), { view, branch: view.baseBranch, checkout });
      const record = await install(folder, { environment, sandbox, checkout, clone, change, signal });
      await writeFile(join(folder, 'record.json'), JSON.stringify(record));
      await writeFile(join(folder, 'tree.json'), JSON.stringify([...tree]));
      if (record.commands.every(({ exitCode }) => exitCode === 0)) return await load(await store(), false);
      const release = async (isWorthKeeping: boolean): Promise<void> => {
        await (isWorthKeeping ? store() : removeFolder(folder));
      };
      return { ...(await load(folder, false)), release };
    } catch (error) {
      await removeFolder(folder);
      throw error;
    }
  };
  return (await find()) ?? cache.exclusively(family, async () => (await find()) ?? build(), signal);
}

async function findRelative(cache: Cache, family: string, tree: Tree): Promise<Prepared | undefined> {
  const setups = await cache.folderOf('setups');
  const relatives = (await cache.entries(['setups'])).filter(({ name }) => name.startsWith(family));
  for (const { name } of relatives.toReversed().slice(0, MAX_CANDIDATES)) {
    // The cache's size bound can take an entry away at any moment.
    const candidate = await load(join(setups, name), true).catch(ignore('ENOENT'));
    if (!candidate || candidate.traces.some(({ readsHistory, onlyDownloads }) => readsHistory && !onlyDownloads))
      continue;
    const fits = firstStale(candidate.traces, compareTrees(candidate.tree, tree)) < 0;
    if (fits && (await cache.find('setups', name))) return candidate;
  }
  return undefined;
}

async function load(folder: string, cached: boolean): Promise<Prepared> {
  const record = JSON.parse(await readFile(join(folder, 'record.json'), 'utf8')) as SetupRecord;
  const madeOn = JSON.parse(await readFile(join(folder, 'tree.json'), 'utf8')) as [string, TreeEntry][];
  return { ...record, tree: new Map(madeOn), cached, layers: layersIn(folder) };
}
