import type { Sandbox } from '@andon/sandbox';
import { readdir, readFile, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Cache } from '../cache';
import type { Environment } from '../contract';
import { digest } from '../digest';
import { isManifest } from '../manifests';
import type { Revision } from '../mirror';
import { compareTrees, type Tree, type TreeEntry } from '../tree';
import { viewOf } from '../view';
import { install, layersIn } from './install';
import { firstStale, type SetupRecord } from './record';

const MAX_CANDIDATES = 4;

/** A base commit on this host, with the toolchains that its commands will see. */
export interface Ground {
  cache: Cache;
  environment: Environment;
  sandbox: Sandbox;
  overlay: boolean;
  base: Revision;
  checkout: string;
}

export interface Prepared extends SetupRecord {
  cached: boolean;
  layers: { workspace: string; home: string };
}

export function environmentKey({ source, setup, env }: Environment, sandbox: Sandbox): string {
  return digest(source.key, setup, Object.entries(env).sort(), sandbox.fingerprint);
}

/** Setup's result for this base. One made on another commit serves when nothing that setup looked at differs. */
export async function prepare(ground: Ground, signal: AbortSignal): Promise<Prepared | undefined> {
  const { cache, environment, sandbox, base, checkout } = ground;
  if (environment.setup.length === 0) return undefined;
  const tree = await base.tree();
  const manifests = [...tree].filter(([path]) => isManifest(path));
  const family = digest(environmentKey(environment, sandbox), manifests);
  const name = `${family}-${base.commit}`;

  const find = async (): Promise<Prepared | undefined> => {
    const exact = await cache.find('setups', name);
    return exact ? load(exact, true) : findRelative(cache, family, tree);
  };
  const build = async (): Promise<Prepared> => {
    const layers = [checkout, (await viewOf(cache, base, [])).layer];
    const folder = await cache.add('setups', name, async (draft) => {
      const record = await install(draft, { environment, sandbox, layers, signal });
      await writeFile(join(draft, 'record.json'), JSON.stringify(record));
      await writeFile(join(draft, 'tree.json'), JSON.stringify([...tree]));
    });
    return load(folder, false);
  };
  return (await find()) ?? cache.exclusively(family, async () => (await find()) ?? build(), signal);
}

async function findRelative(cache: Cache, family: string, tree: Tree): Promise<Prepared | undefined> {
  const shelf = await cache.shelf('setups');
  const names = (await readdir(shelf)).filter((name) => name.startsWith(family));
  const used = await Promise.all(names.map(async (name) => ({ name, atMs: (await stat(join(shelf, name))).mtimeMs })));
  for (const { name } of used.sort((a, b) => b.atMs - a.atMs).slice(0, MAX_CANDIDATES)) {
    const candidate = await load(join(shelf, name), true);
    const madeOn = JSON.parse(await readFile(join(shelf, name, 'tree.json'), 'utf8')) as [string, TreeEntry][];
    const fits = firstStale(candidate.traces, compareTrees(new Map(madeOn), tree)) < 0;
    if (fits && (await cache.find('setups', name))) return candidate;
  }
  return undefined;
}

async function load(folder: string, cached: boolean): Promise<Prepared> {
  const record = JSON.parse(await readFile(join(folder, 'record.json'), 'utf8')) as SetupRecord;
  return { ...record, cached, layers: layersIn(folder) };
}
