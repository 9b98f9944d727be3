/** A parsed manifest or settings file. Its shape is whatever its author wrote. */
export type Table = Record<string, unknown>;

export interface Format {
  parse(text: string): unknown;
  stringify(value: Table): string;
}

const isTable = (value: unknown): value is Table => typeof value === 'object' && value !== null;

/** The package manager reports a broken manifest during setup, and better than Andon could. */
export function tryParse<T>(parse: (text: string) => T, text: string): T | undefined {
  try {
    return parse(text);
  } catch {
    return undefined;
  }
}

/** The value at a path of keys. */
export function field(value: unknown, ...keys: string[]): unknown {
  return keys.reduce((parent, key) => (isTable(parent) && Object.hasOwn(parent, key) ? parent[key] : undefined), value);
}

export const keysOf = (value: unknown): string[] => (isTable(value) ? Object.keys(value) : []);

export const valuesOf = (value: unknown): unknown[] => (isTable(value) ? Object.values(value) : []);

export const textsOf = (value: unknown): string[] => [value].flat().filter((item) => typeof item === 'string');

/** The keys of the tables with these dotted names. */
export const keysIn = (value: unknown, tables: string[]): string[] =>
  tables.flatMap((table) => keysOf(field(value, ...table.split('.'))));

export const within = (table: string, names: string[]): string[] => names.map((name) => `${table}.${name}`);

/** The strings whose dotted path matches. Lists add nothing to a path. */
export function textsAt(paths: RegExp, value: unknown, path = ''): string[] {
  if (typeof value === 'string') return paths.test(path) ? [value] : [];
  if (Array.isArray(value)) return value.flatMap((item) => textsAt(paths, item, path));
  return isTable(value) ? Object.entries(value).flatMap(([key, item]) => textsAt(paths, item, `${path}.${key}`)) : [];
}

export const pick = (table: Table, keys: RegExp): Table =>
  Object.fromEntries(Object.entries(table).filter(([key, value]) => keys.test(key) && value !== undefined));

export const settingLines = (table: Table): string =>
  Object.entries(table)
    .map(([key, value]) => `${key}=${String(value)}\n`)
    .join('');
