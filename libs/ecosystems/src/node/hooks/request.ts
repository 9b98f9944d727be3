import { readFileSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { HookRequest } from '../../reports/journal';
import { ASKING } from '../../reports/runner';

const folder = process.env[ASKING];
let read: HookRequest | undefined;

export const request = (): HookRequest =>
  (read ??= JSON.parse(readFileSync(`${folder}/node-test/request.json`, 'utf8')) as HookRequest);

/** From the root of the repository. */
export const fileOf = (path: string): string =>
  relative(request().root, resolve(path.startsWith('file:') ? fileURLToPath(path) : path));

/** The parts of names that are wanted of this file, or `all`. */
export function wantedOf(file: string): 'all' | { exact: string[]; parts: readonly string[] } {
  const { only } = request();
  if (!only) return 'all';
  const exact = only.tests.flatMap((test) => (test.file === file || test.file === undefined ? test.name : []));
  const isListed = only.files.includes(file);
  // A name that the report has shortened matches nothing.
  if ((isListed && only.names.length === 0) || exact.some((name) => name.includes('…'))) return 'all';
  return { exact, parts: isListed || only.files.length === 0 ? only.names : [] };
}

export function wantsFile(file: string): boolean {
  const wanted = wantedOf(file);
  return wanted === 'all' || wanted.exact.length + wanted.parts.length > 0;
}

/** A subtest needs the test around it, and a failed hook has the name of its suite. */
export function wantsTest(file: string, name: string): boolean {
  const wanted = wantedOf(file);
  if (wanted === 'all') return true;
  const isRelated = (other: string): boolean =>
    other === name || other.startsWith(`${name} > `) || name.startsWith(`${other} > `);
  return wanted.exact.some(isRelated) || wanted.parts.some((part) => name.includes(part) || isRelated(part));
}
