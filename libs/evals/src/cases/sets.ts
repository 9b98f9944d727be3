import { homeOf, packageRoot, Refusal } from '@andon/home';
import { describeProblems } from '@andon/settings';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type EvalSet, loadSet } from './load-set';

const BUILT_IN = ['default', 'reviewer'];
const ownSets = (): string => join(homeOf(process.env).root, 'evals', 'sets');
const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

export function setNames(): string[] {
  const own = existsSync(ownSets()) ? readdirSync(ownSets()).filter((name) => isFolder(join(ownSets(), name))) : [];
  return [...new Set([...BUILT_IN, ...own.sort()])];
}

/** The name of a set has no dot and no slash. */
export function folderOf(set: string): string {
  if (/[./]/.test(set)) return resolve(set);
  return BUILT_IN.includes(set) ? join(packageRoot, 'library', 'evals', set) : join(ownSets(), set);
}

export function writableFolderOf(set: string): string {
  if (!BUILT_IN.includes(set)) return folderOf(set);
  const message = `The set ${set} is built in, and an upgrade would replace it. Name another with --set.`;
  throw new Refusal('bad_usage', message);
}

export async function openSet(set: string): Promise<EvalSet> {
  const folder = folderOf(set);
  if (!isFolder(folder)) {
    const remedy = `Choose from ${setNames().join(', ')}, or give a folder's path, such as ./evals.`;
    throw new Refusal('unknown_set', `There is no set "${set}". ${remedy}`);
  }
  const loaded = await loadSet(folder);
  if (loaded.ok) return loaded.value;
  throw new Refusal('bad_set', describeProblems(loaded.problems));
}
