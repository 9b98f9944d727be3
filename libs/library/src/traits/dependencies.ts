import { parse as parseToml } from 'smol-toml';
import { nameOf } from './languages';

type Table = Record<string, unknown>;

const table = (value: unknown): Table => (typeof value === 'object' && value !== null ? (value as Table) : {});
const at = (value: unknown, ...keys: string[]): Table => keys.reduce((outer, key) => table(outer[key]), table(value));
const found = (text: string, pattern: RegExp): string[] => [...text.matchAll(pattern)].map(([, name = '']) => name);
const requirements = (lines: unknown[]): string[] =>
  lines.flatMap((line) => (typeof line === 'string' ? (/^\s*([A-Za-z][\w.-]*)/.exec(line)?.[1] ?? []) : []));

const keysOf = (value: unknown, sections: string[]): string[] =>
  sections.flatMap((section) => Object.keys(at(value, ...section.split('.'))));

function pyproject(text: string): string[] {
  const file = parseToml(text);
  const lists = [
    at(file, 'project').dependencies,
    ...Object.values(at(file, 'project', 'optional-dependencies')),
    ...Object.values(at(file, 'dependency-groups')),
  ];
  const groups = Object.values(at(file, 'tool', 'poetry', 'group')).flatMap((group) => keysOf(group, ['dependencies']));
  return [...requirements(lists.flat()), ...keysOf(file, ['tool.poetry.dependencies']), ...groups];
}

/** Plugins' ids, and both halves of each `group:artifact`. */
const gradle = (text: string): string[] =>
  found(text, /^[ \t]*\w+[ \t(]+(?:platform\()?['"]([\w.-]+(?::[\w.-]+)?)/gm).flatMap((name) => name.split(':'));

const READERS = new Map<string, (text: string) => string[]>([
  ['package.json', (text) => keysOf(JSON.parse(text), ['dependencies', 'devDependencies', 'peerDependencies'])],
  ['composer.json', (text) => keysOf(JSON.parse(text), ['require', 'require-dev'])],
  ['pyproject.toml', pyproject],
  ['requirements.txt', (text) => requirements(text.split('\n'))],
  ['Pipfile', (text) => keysOf(parseToml(text), ['packages', 'dev-packages'])],
  ['Cargo.toml', (text) => keysOf(parseToml(text), ['dependencies', 'dev-dependencies', 'workspace.dependencies'])],
  ['go.mod', (text) => found(text, /^[ \t]*(?:require[ \t]+)?([\w./~-]+)[ \t]+v\d\S*[ \t]*\r?$/gm)],
  ['pom.xml', (text) => found(text, /<(?:groupId|artifactId)>\s*([\w.-]+)\s*</g)],
  ['build.gradle', gradle],
  ['Gemfile', (text) => found(text, /^[ \t]*gem[ \t]+['"]([\w.-]+)/gm)],
]);

/** Which kind of manifest a file is, if any. Some go by several names. */
export function manifestKindOf(path: string): string | undefined {
  const name = nameOf(path).replace(/(?<=^build\.gradle)\.kts$/, '');
  if (READERS.has(name)) return name;
  return /(^|\/)requirements([-_./][\w.-]+)?\.(txt|in)$/.test(path) ? 'requirements.txt' : undefined;
}

/** Python's names are the same in any case and with _ for -, and Go's with any major version. */
export const packageKey = (name: string): string =>
  name
    .toLowerCase()
    .replaceAll('_', '-')
    .replace(/\/v\d+$/, '');

/** The direct dependencies in a manifest. One that does not parse declares none, and setup will say why. */
export function dependenciesIn(path: string, text: string): string[] {
  try {
    return (READERS.get(manifestKindOf(path) ?? '')?.(text.replace(/^\uFEFF/, '')) ?? []).map(packageKey);
  } catch {
    return [];
  }
}
