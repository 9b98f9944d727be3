import { parse as parseToml } from 'smol-toml';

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
  return [...requirements(lists.flat()), ...keysOf(file, ['tool.poetry.dependencies'])];
}

const READERS = new Map<string, (text: string) => string[]>([
  ['package.json', (text) => keysOf(JSON.parse(text), ['dependencies', 'devDependencies', 'peerDependencies'])],
  ['composer.json', (text) => keysOf(JSON.parse(text), ['require', 'require-dev'])],
  ['pyproject.toml', pyproject],
  ['requirements.txt', (text) => requirements(text.split('\n'))],
  ['Pipfile', (text) => keysOf(parseToml(text), ['packages', 'dev-packages'])],
  ['Cargo.toml', (text) => keysOf(parseToml(text), ['dependencies', 'dev-dependencies', 'workspace.dependencies'])],
  ['go.mod', (text) => found(text, /^[ \t]*(?:require[ \t]+)?([\w./~-]+)[ \t]+v\d\S*[ \t]*\r?$/gm).map(withoutMajor)],
  ['pom.xml', (text) => found(text, /<(?:groupId|artifactId)>\s*([\w.-]+)\s*</g)],
  ['Gemfile', (text) => found(text, /^[ \t]*gem[ \t]+['"]([\w.-]+)/gm)],
]);

const withoutMajor = (module: string): string => module.replace(/\/v\d+$/, '');

export const declaresDependencies = (fileName: string): boolean => READERS.has(fileName);

/** Python's names are the same in any case, and with _ for -. */
export const packageKey = (name: string): string => name.toLowerCase().replaceAll('_', '-');

/** The direct dependencies in a manifest. One that does not parse declares none, and setup will say why. */
export function dependenciesIn(fileName: string, text: string): string[] {
  try {
    return (READERS.get(fileName)?.(text.replace(/^\uFEFF/, '')) ?? []).map(packageKey);
  } catch {
    return [];
  }
}
