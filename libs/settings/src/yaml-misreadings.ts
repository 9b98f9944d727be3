import { isScalar, visit, type Document, type Node, type Scalar } from 'yaml';
import { NOT_UTF8 } from './clean-text';
import { quote } from './problem';

export interface Fault {
  offset: number;
  message: string;
}

export const MAX_ALIASES = 100;
export const MAX_DEPTH = 30;
export const TOO_DEEP = 'Lists or mappings are nested too deeply here. Check the brackets and the indentation.';

const faultAt = (node: Node, message: string): Fault => ({ offset: node.range?.[0] ?? 0, message });

/** Valid YAML that would be read as something other than what its author meant. */
export function misreadings(document: Document.Parsed, text: string): Fault[] {
  const faults: Fault[] = [];
  const anchors = new Set<string>();
  let aliases = 0;

  visit(document, {
    Alias(_key, alias) {
      if (!anchors.has(alias.source))
        faults.push(
          faultAt(alias, `YAML reads a leading * as a reference. Write ${quote(`*${alias.source}`)} with the quotes.`),
        );
      else if (++aliases === MAX_ALIASES + 1)
        faults.push(faultAt(alias, `The file has more than ${MAX_ALIASES} aliases. Write the values out.`));
    },
    Value(_key, node, ancestors) {
      if (node.anchor) anchors.add(node.anchor);
      // Otherwise `! grep TODO` would lose its negation, and `!docs/**` its whole text.
      if (node.tag)
        faults.push(faultAt(node, 'YAML reads a leading ! as a tag and drops it. Put the whole value in quotes.'));
      if (isScalar(node)) faults.push(...misreadText(node, text));
      if (ancestors.length <= MAX_DEPTH) return undefined;
      faults.push(faultAt(node, TOO_DEEP));
      return visit.BREAK;
    },
  });
  return faults;
}

function misreadText(scalar: Scalar, text: string): Fault[] {
  const [start = 0, end = 0] = scalar.range ?? [];
  const written = text.slice(start, end);
  if (written.includes('\uFFFD')) return [faultAt(scalar, NOT_UTF8)];
  if (scalar.type !== 'PLAIN') return [];
  if (/^[“‘„].*[”’“]$/s.test(written))
    return [faultAt(scalar, 'Curly quotes would become part of the value. Use straight ones.')];
  const entry = written.search(/(?<=\n) *- /);
  const joined = 'This entry is indented further than the one above, so YAML would join the two. Line them up.';
  return entry < 0 ? [] : [{ offset: start + entry, message: joined }];
}

/** The parser's own search for these is quadratic. */
export function repeatedKeys(document: Document.Parsed): Fault[] {
  const faults: Fault[] = [];
  visit(document, {
    Map(_key, map) {
      const seen = new Set<string>();
      for (const { key } of map.items) {
        if (!isScalar(key)) {
          faults.push(faultAt(map, 'A key must be a plain name. Put a value that starts with { or [ in quotes.'));
          continue;
        }
        const name = key.source ?? '';
        if (seen.has(name)) faults.push(faultAt(key, `The key ${quote(name)} appears twice. Keep one of them.`));
        seen.add(name);
      }
    },
  });
  return faults;
}
