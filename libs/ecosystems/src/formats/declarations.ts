import { isDeepStrictEqual } from 'node:util';
import { withoutBom } from './patterns';
import type { Format, Table } from './tables';

export interface Declarations {
  /** Gives the base's text with the change's dependencies, and throws on a text that it cannot read. */
  merge(base: string | undefined, changed: string): string | undefined | Promise<string | undefined>;
  /** The same for two texts that declare the same. */
  normalize?(text: string): unknown;
  /** No lockfile is made from it. */
  isUnlocked?: boolean;
  /** Whether the tool refuses the manifest without this file, given from the manifest's folder. It gets an empty one. */
  needs?(path: string, manifest: { text: string; isNew: boolean }): boolean;
}

/** For a file that can hold no command. */
export const wholeFile: Declarations = { merge: (_, changed) => changed };

/** A manifest may name these, and then its package cannot be built without them. */
export const README_OR_LICENSE = /(^|\/)(README|LICEN[CS]E)[^/]*$/;

/** A lockfile does not record these for the project itself. */
export const isRecorded = (field: string): boolean => !/^(license|engines|(project\.)?version)$/.test(field);

/** An allow list, because such files also hold commands, and the next release of a tool may add a field that does. */
export function onlyFields(format: Format, names: string[]): Declarations {
  const read = (text: string | undefined): Table =>
    text === undefined ? {} : (JSON.parse(JSON.stringify(format.parse(withoutBom(text)) ?? {})) as Table);
  const copy = (to: Table, from: Table): Table =>
    names.reduce((table, name) => copyField(table, from, name.split('.')), to);
  return {
    merge(base, changed) {
      const [before, after] = [read(base), read(changed)];
      const merged = copy(before, after);
      if (base !== undefined && isDeepStrictEqual(merged, before)) return base;
      return isDeepStrictEqual(merged, after) ? changed : format.stringify(merged);
    },
    normalize: (text) => copy({}, read(text)),
  };
}

function copyField(to: Table, from: Table, [name = '', ...rest]: string[]): Table {
  if (isDeepStrictEqual(to[name], from[name])) return to;
  const value = rest.length > 0 ? copyField((to[name] ?? {}) as Table, (from[name] ?? {}) as Table, rest) : from[name];
  const isAbsent = value === undefined || (rest.length > 0 && Object.keys(value as Table).length === 0);
  return isAbsent ? Object.fromEntries(Object.entries(to).filter(([key]) => key !== name)) : { ...to, [name]: value };
}
