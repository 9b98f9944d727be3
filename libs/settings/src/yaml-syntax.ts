import { isScalar, visit, type Document, type ErrorCode, type Node, type YAMLError } from 'yaml';
import { NOT_UTF8 } from './clean-text';
import { quote } from './problem';

export interface Fault {
  offset: number;
  message: string;
}

export const MAX_ALIASES = 100;
const MAX_DEPTH = 30;

const TOO_DEEP = 'Lists or mappings are nested too deeply here. Check the brackets and the indentation.';
const MISALIGNED =
  'Check that this line is indented like its neighbours, and put a value that contains ": " in quotes.';
const CAUSES: Partial<Record<ErrorCode, string>> = {
  TAB_AS_INDENT: 'This line is indented with a tab, which YAML forbids. Indent with spaces.',
  BLOCK_AS_IMPLICIT_KEY: `A key stands where a value should. ${MISALIGNED}`,
  MULTILINE_IMPLICIT_KEY: 'This line is not of the form "key: value". Check the colon and the space after it.',
  BAD_DQ_ESCAPE: 'A backslash in double quotes starts an escape. Use single quotes, or write two backslashes.',
  RESOURCE_EXHAUSTION: TOO_DEEP,
};

/** What is wrong with a document before any schema is asked. */
export function syntaxFaults(document: Document.Parsed): Fault[] {
  // Errors after the first are mostly its echoes.
  const [error] = document.errors.toSorted((a, b) => a.pos[0] - b.pos[0]);
  return error ? [{ offset: error.pos[0], message: explain(error) }] : misreadings(document);
}

function explain(error: YAMLError): string {
  const remedy = error.code === 'BAD_INDENT' ? 'Check the indentation.' : 'Check the quotes, brackets and indentation.';
  return CAUSES[error.code] ?? `This is not valid YAML: ${error.message.slice(0, 120)}. ${remedy}`;
}

/** Valid YAML that would be read as something other than what its author meant. */
function misreadings(document: Document.Parsed): Fault[] {
  const faults: Fault[] = [];
  const report = (node: Node, message: string): number => faults.push({ offset: node.range?.[0] ?? 0, message });
  const anchors = new Set<string>();
  let aliases = 0;

  visit(document, {
    Alias(_key, alias) {
      if (!anchors.has(alias.source))
        report(alias, `YAML reads a leading * as a reference. Write ${quote(`*${alias.source}`)} with the quotes.`);
      else if (++aliases === MAX_ALIASES + 1)
        report(alias, `The file has more than ${MAX_ALIASES} aliases. Write the values out.`);
    },
    Value(_key, node, ancestors) {
      if (node.anchor) anchors.add(node.anchor);
      // Otherwise `! grep TODO` would lose its negation, and `!docs/**` its whole text.
      if (node.tag) report(node, 'YAML reads a leading ! as a tag and drops it. Put the whole value in quotes.');
      if (isScalar(node) && node.source?.includes('\uFFFD')) report(node, NOT_UTF8);
      if (ancestors.length <= MAX_DEPTH) return undefined;
      report(node, TOO_DEEP);
      return visit.BREAK;
    },
  });
  if (faults.length > 0) return faults;

  // The parser's own search for repeated keys is quadratic.
  visit(document, {
    Map(_key, map) {
      const seen = new Set<string>();
      for (const { key } of map.items) {
        if (!isScalar(key)) {
          report(map, 'A key must be a plain name. Put a value that starts with { or [ in quotes.');
          continue;
        }
        const name = key.source ?? '';
        if (seen.has(name)) report(key, `The key ${quote(name)} appears twice. Keep one of them.`);
        seen.add(name);
      }
    },
  });
  return faults;
}
