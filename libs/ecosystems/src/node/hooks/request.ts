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

type Wanted = 'all' | { exact: string[]; parts: readonly string[] };
const wantedByFile = new Map<string, Wanted>();

function selectionOf(file: string): Wanted {
  const { only } = request();
  if (!only) return 'all';
  const exact = only.tests.flatMap((test) => (test.file === file || test.file === undefined ? test.name : []));
  const isListed = only.files.includes(file);
  // A name that the report has shortened matches nothing.
  if ((isListed && only.names.length === 0) || exact.some((name) => name.includes('…'))) return 'all';
  return { exact, parts: isListed || only.files.length === 0 ? only.names : [] };
}

function wantedOf(file: string): Wanted {
  if (!wantedByFile.has(file)) wantedByFile.set(file, selectionOf(file));
  return wantedByFile.get(file)!;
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

/** Longer ones would cost more than they save. */
const PATTERN_CHARACTERS = 100_000;

/** For a runner that takes one expression for all files, and joins names with a space. The project's `own` still holds. */
export function namePattern(own: string | undefined): string | undefined {
  const { tests = [], files = [], names = [] } = request().only ?? {};
  if ((files.length > 0 && names.length === 0) || tests.some(({ name }) => name.includes('…'))) return own;
  const literal = (name: string): string => name.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replace(/ > /g, ' (?:> )?');
  const wanted = [...tests.map(({ name }) => `${literal(name.trim())}\\s*$`), ...names.map(literal)].join('|');
  if (!wanted || wanted.length > PATTERN_CHARACTERS) return own;
  return own ? `^(?=[^]*(?:${own}))[^]*(?:${wanted})` : wanted;
}
