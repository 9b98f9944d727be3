import { withoutSpace } from './patterns';
import { field, type Format, type Table } from './tables';

/**
 * Gives the new text with the base's settings for running checks, or undefined when those are the same in both.
 * Only that part is put back, because the new code may need the new dependencies.
 */
export type Restorer = (before: string, after: string) => string | undefined;

export function restoreKeys(format: Format, dotted: readonly string[]): Restorer {
  // A file that the change adds or deletes is compared with an empty one.
  const parse = (text: string): Table => (text.trimStart() ? (format.parse(text.trimStart()) as Table) : {});
  return (before, after) => {
    const [old, now] = [parse(before), parse(after)];
    const differing = dotted
      .map((name) => name.split('.'))
      .filter((keys) => JSON.stringify(field(old, ...keys)) !== JSON.stringify(field(now, ...keys)));
    for (const keys of differing) {
      const holder = keys.slice(0, -1).reduce((table, key) => (table[key] ??= {}) as Table, now);
      const [name, value] = [String(keys.at(-1)), field(old, ...keys)];
      if (value === undefined) Reflect.deleteProperty(holder, name);
      else holder[name] = value;
    }
    return differing.length > 0 ? format.stringify(now) : undefined;
  };
}

interface Statements {
  comment: RegExp;
  /** What brings tests in. More of it is harmless. */
  runs: RegExp;
  /** What can leave tests out, or pass them. */
  skips: RegExp;
}

/**
 * Build scripts are programs, so their settings for tests cannot be taken by key. Ordinary work edits them too, to add
 * a source file or a dependency, and must not then be built with the base's version.
 */
export function restoreStatements({ comment, runs, skips }: Statements): Restorer {
  const find = (pattern: RegExp, text: string): string[] =>
    (text.replace(comment, '').match(pattern) ?? []).map(withoutSpace);
  return (before, after) => {
    const kept = new Set(find(runs, after));
    const isSame =
      find(runs, before).every((statement) => kept.has(statement)) &&
      find(skips, before).join() === find(skips, after).join();
    return isSame ? undefined : before;
  };
}
