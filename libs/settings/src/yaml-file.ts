import { isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseAllDocuments, visit, type Document } from 'yaml';
import { z } from 'zod';
import { cleanText } from './clean-text';
import { allows, expectedAt, type JsonSchema, type Path } from './schema-lookup';
import { explainIssue } from './explain-issue';
import { refuse, type Parsed, type Problem, type TextFile } from './problem';
import { MAX_ALIASES } from './yaml-misreadings';
import { syntaxFaults } from './yaml-syntax';

/** A file's content, with the means to blame one of its lines in a later check. */
export interface Located<T> {
  content: T;
  /** At the key or entry that the path names, or else at the nearest one around it. */
  problemAt: (path: Path, message: string) => Problem;
}

export interface YamlOptions {
  /** Read a list or mapping with nothing in it, as when all its lines are commented out, as absent. */
  blankIsAbsent?: boolean;
}

export function parseYaml<T>(file: TextFile, schema: z.ZodType<T>, options: YamlOptions = {}): Parsed<Located<T>> {
  const text = cleanText(file);
  if (!text.ok) return text;
  const lineCounter = new LineCounter();
  const lineAt = (offset = 0): number => Math.max(1, lineCounter.linePos(Math.min(offset, text.value.length - 1)).line);
  const [document, second] = parseAllDocuments(text.value, {
    lineCounter,
    schema: 'core',
    merge: true,
    uniqueKeys: false,
    prettyErrors: false,
    logLevel: 'error',
  }).filter((candidate) => candidate.errors.length > 0 || !isBlank(candidate.contents));

  const faults = document ? syntaxFaults(document, text.value) : [];
  if (faults.length > 0)
    return {
      ok: false,
      problems: faults.map(({ offset, message }) => ({ file: file.name, line: lineAt(offset), message })),
    };
  if (second)
    return refuse(
      file.name,
      lineAt(second.range[0]),
      'A second YAML document starts here. Remove the line of dashes or dots before it.',
    );

  const expected = z.toJSONSchema(schema, { io: 'input' }) as JsonSchema;
  const offsets = new Map<string, number>();
  annotate(document?.contents, [], { expected, offsets, options });
  const problemAt = (path: Path, message: string): Problem => {
    const offset = offsets.get(JSON.stringify(path));
    if (offset === undefined && path.length > 0) return problemAt(path.slice(0, -1), message);
    return { file: file.name, line: lineAt(offset ?? document?.contents?.range[0]), message };
  };

  let data: unknown;
  try {
    data = document?.toJS({ maxAliasCount: MAX_ALIASES }) ?? {};
  } catch {
    const cause =
      'The aliases (*name) expand too far, or << merges something other than a mapping. Write the values out.';
    return refuse(file.name, lineAt(firstAliasOffset(document)), cause);
  }
  const result = schema.safeParse(data);
  if (result.success) return { ok: true, value: { content: result.data, problemAt } };
  const problems = result.error.issues
    .flatMap((issue) => explainIssue(issue, data, expected))
    .map(({ path, message }) => problemAt(path, message));
  return { ok: false, problems: problems.sort((a, b) => a.line - b.line) };
}

interface Annotation {
  expected: JsonSchema;
  offsets: Map<string, number>;
  options: YamlOptions;
}

/** Notes where each key and entry starts, and reads each value as the schema expects it. */
function annotate(node: unknown, path: Path, context: Annotation): void {
  const places = expectedAt(context.expected, path);
  if (places.length === 0) return;
  const enter = (start: unknown, child: unknown, key: string | number): void => {
    if (isNode(start)) context.offsets.set(JSON.stringify([...path, key]), start.range?.[0] ?? 0);
    annotate(child, [...path, key], context);
  };

  // Where text belongs, `true` is a command and `3.10` is a version, not the number 3.1.
  const isNamed = (value: unknown): boolean => places.some((place) => place.const === value);
  if (isScalar(node) && node.value !== null && allows(places, 'string') && !isNamed(node.value))
    node.value = node.source;
  if (isSeq(node)) node.items.forEach((item, index) => enter(item, item, index));
  if (!isMap(node)) return;
  node.items = node.items.filter(({ key, value }) => {
    const name = isScalar(key) ? (key.source ?? '') : '';
    enter(key, value, name);
    const inner = expectedAt(context.expected, [...path, name]);
    return !(context.options.blankIsAbsent && isBlank(value) && (allows(inner, 'object') || allows(inner, 'array')));
  });
}

const isBlank = (node: unknown): boolean => node === null || (isScalar(node) && node.value === null && !node.tag);

function firstAliasOffset(document: Document.Parsed | undefined): number | undefined {
  let offset: number | undefined;
  visit(document ?? null, (_key, node) => {
    if (isAlias(node) || (isScalar(node) && node.source === '<<')) offset ??= node.range?.[0];
  });
  return offset;
}
