import { posix } from 'node:path';
import type { JournalEntry } from '../reports/journal';
import type { Files, ToolCall } from '../reports/wrapper';
import type { Result } from './libtest';

/** As cargo describes one, in its metadata and in its messages. */
export interface Target {
  name: string;
  kind: string[];
  src_path: string;
  test?: boolean;
  doctest?: boolean;
}

export interface CargoWorkspace {
  /** Cargo's paths start here. */
  root: string;
  targets: (Target & { packageName: string })[];
}

interface Metadata {
  workspace_root: string;
  packages: { name: string; targets: Target[] }[];
}

/** Only the manifests are read for this. Nothing is resolved or written. */
export function cargoWorkspace({ args, cwd, query }: ToolCall): CargoWorkspace {
  const manifest = /--manifest-path[=\0][^\0]*/.exec(args.join('\0'))?.[0].split('\0') ?? [];
  const toolchain = args.slice(0, 1).filter((arg) => arg.startsWith('+'));
  const text = query([...toolchain, 'metadata', '--no-deps', '--format-version=1', ...manifest]);
  if (!text) return { root: cwd, targets: [] };
  const { workspace_root: root, packages } = JSON.parse(text) as Metadata;
  return {
    root,
    targets: packages.flatMap(({ name, targets }) => targets.map((one) => ({ ...one, packageName: name }))),
  };
}

export const kindOf = ({ kind: [kind = ''] }: Target): string => (/lib$|^proc-macro$/.test(kind) ? 'lib' : kind);

/** A target is known by its source, because a binary's name has a hash, and two packages may name a test alike. */
export const sourceOf = (target: Target, { root }: Files): string => posix.relative(root, target.src_path);

export type TestEntry = Extract<JournalEntry, { event: Result['event'] }>;

export function testOf(result: Result, target: Target, files: Files): TestEntry {
  const file = posix.relative(files.root, moduleFile(target.src_path, result.name.split('::').slice(0, -1), files));
  return { id: `${sourceOf(target, files)}::${result.name}`, file, ...result };
}

/** Follows `mod` declarations from the root of a crate, as far as they lead to other files. */
function moduleFile(crateRoot: string, modules: readonly string[], files: Files): string {
  let [file, folder] = [crateRoot, posix.dirname(crateRoot)];
  for (const name of modules.map((module) => module.replace(/^r#/, ''))) {
    if (!/^\w+$/.test(name)) break;
    const declaration = new RegExp(`(?:#\\[path\\s*=\\s*"([^"]+)"\\][^;{]*?)?\\bmod\\s+(?:r#)?${name}\\s*([;{])`);
    const [, path, end] = declaration.exec(files.read(file)) ?? [];
    if (path && end === ';') {
      file = posix.resolve(posix.dirname(file), path);
      folder = posix.dirname(file);
      continue;
    }
    folder = posix.join(folder, name);
    if (end !== '{') file = [`${folder}.rs`, `${folder}/mod.rs`].find((at) => files.exists(at)) ?? file;
  }
  return file;
}

/** A doc test's name ends in its line, which any edit above it moves. Those of one item are numbered instead. */
export function docTestsOf(results: readonly Result[], root: string, files: Files): TestEntry[] {
  const counts = new Map<string, number>();
  return results
    .map((result) => ({ result, parts: /^(.+?) - (.*?) ?\(line (\d+)\)$/.exec(result.name) }))
    .toSorted((a, b) => Number(a.parts?.[3]) - Number(b.parts?.[3]))
    .flatMap(({ result, parts }) => {
      if (!parts) return [];
      const file = posix.relative(files.root, posix.resolve(root, parts[1] ?? ''));
      const key = `${file} ${parts[2]}`;
      const count = (counts.get(key) ?? 0) + 1;
      counts.set(key, count);
      const name = `${parts[2] || 'crate'} (doc test ${count})`;
      return { ...result, id: `${file}::${name}`, name, file };
    });
}

export const isDocTest = (name: string): boolean => /\(doc test \d+\)$/.test(name);
