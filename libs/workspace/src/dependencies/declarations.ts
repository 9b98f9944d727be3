import { isLockfile } from '@andon/lockfiles';
import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as toml from 'smol-toml';
import * as yaml from 'yaml';
import { mergePom } from './pom';

export type Ecosystem = 'node' | 'python' | 'go' | 'rust' | 'java';

/** Gives the base's text with the change's dependencies, and throws on a text that it cannot read. */
type Merge = (base: string | undefined, changed: string) => string | undefined;
type Table = Record<string, unknown>;

interface Format {
  merge: Merge;
  /** The same for two texts that declare the same. */
  essence?: (text: string) => unknown;
}

export interface ManifestKind extends Format {
  ecosystem: Ecosystem;
}

// Allow lists, because these files also hold commands, and the next release of a tool may add a field that does.
const PACKAGE_FIELDS = [
  ...['name', 'version', 'license', 'bin', 'engines', 'os', 'cpu', 'workspaces', 'overrides', 'resolutions'],
  ...['dependencies', 'devDependencies', 'optionalDependencies', 'peerDependencies', 'bundleDependencies'],
  ...['bundledDependencies', 'dependenciesMeta', 'peerDependenciesMeta'],
];
const PNPM_FIELDS = [
  ...['packages', 'catalog', 'catalogs', 'overrides', 'packageExtensions', 'peerDependencyRules'],
  ...['onlyBuiltDependencies', 'ignoredBuiltDependencies', 'neverBuiltDependencies', 'allowBuilds'],
];
const PYPROJECT_FIELDS = [
  ...within('project', ['name', 'version', 'dynamic', 'requires-python', 'dependencies', 'optional-dependencies']),
  ...within('build-system', ['requires', 'build-backend']),
  ...within('tool.poetry', ['name', 'version', 'package-mode', 'dependencies', 'dev-dependencies']),
  ...within('tool.poetry', ['group', 'extras', 'source']),
  ...within('tool.uv', ['package', 'workspace', 'sources', 'index', 'environments', 'conflicts', 'default-groups']),
  ...within('tool.uv', ['dev-dependencies', 'constraint-dependencies', 'override-dependencies']),
  'dependency-groups',
];
const BUN_FIELDS = ['catalog', 'catalogs', 'trustedDependencies', 'patchedDependencies'];
const PDM_FIELDS = ['dev-dependencies', 'source', 'resolution'];
// Those that composer.lock holds a hash of.
const COMPOSER_FIELDS = [
  ...['name', 'version', 'require', 'require-dev', 'conflict', 'replace', 'provide'],
  ...['minimum-stability', 'prefer-stable', 'repositories', 'extra'],
];

/** A name such as `install_requires`, set to a list or dictionary of nothing but plain strings. */
const REQUIREMENT_LIST =
  /\b\w{0,40}(?:require|dependencies|deps)\w{0,40}\s*=\s*[[{](?:[\s,:[\]]|"[^"\\\n]*"|'[^'\\\n]*'|#[^\r\n]*\r?\n)*[\]}],?/gi;

const whole: Format = { merge: (_, changed) => changed };

const setupScript: Merge = (base, changed) => {
  const rest = (text: string): string => text.replace(REQUIREMENT_LIST, '').replace(/\s/g, '');
  return base !== undefined && rest(base) === rest(changed) ? changed : base;
};

const KINDS: [RegExp, Ecosystem, Format][] = [
  [/^package\.json$/, 'node', fields(JSON, [...PACKAGE_FIELDS, ...within('pnpm', PNPM_FIELDS)])],
  [/^pnpm-workspace\.yaml$/, 'node', fields(yaml, PNPM_FIELDS)],
  [/^pyproject\.toml$/, 'python', fields(toml, PYPROJECT_FIELDS)],
  [/^setup\.py$/, 'python', { merge: setupScript }],
  [/^(setup\.cfg|.*(requirements|constraints).*\.txt)$/, 'python', whole],
  [/^go\.(mod|work)$/, 'go', whole],
  [/^Cargo\.toml$/, 'rust', whole],
  [/^pom\.xml$/, 'java', { merge: mergePom }],
];

/** Neither Bun nor PDM locks these for the project itself. */
const isRecorded = (field: string): boolean => !/^(license|engines|(project\.)?version)$/.test(field);

/** Manifests of package managers that Andon does not run. */
const UNMERGED = new Map<string, Format>([
  ['composer.json', fields(JSON, [...COMPOSER_FIELDS, 'config.platform'])],
  ['package.json', fields(JSON, [...PACKAGE_FIELDS.filter(isRecorded), ...BUN_FIELDS])],
  ['pyproject.toml', fields(toml, [...PYPROJECT_FIELDS.filter(isRecorded), ...within('tool.pdm', PDM_FIELDS)])],
  ['Pipfile', { ...whole, essence: (text) => ({ ...toml.parse(text.replace(/^\uFEFF/, '')), scripts: undefined }) }],
]);

/** Undefined for a file that declares no dependencies. */
export function kindOf(path: string): ManifestKind | undefined {
  const name = posix.basename(path.replace(/(^|\/)requirements\/(?=[^/]+$)/, '$1requirements-'));
  const [, ecosystem, format] = KINDS.find(([pattern]) => pattern.test(name)) ?? [];
  return ecosystem && format && { ecosystem, ...format };
}

/** What commands with network take from a change, which they get as text. Bun's old lockfile is binary. */
export const declaresOrLocks = (path: string): boolean =>
  kindOf(path) !== undefined || (isLockfile(path) && !path.endsWith('.lockb'));

/**
 * The same for two texts of any manifest that declare the same. One that cannot be parsed counts by its lines.
 * A member of a workspace is locked with its version.
 */
export function declarationsIn(path: string, text: string | undefined, isMember: boolean): unknown {
  if (text === undefined) return undefined;
  const [kind, unmerged] = [kindOf(path), UNMERGED.get(posix.basename(path))];
  const essence = (isMember ? (kind ?? unmerged) : (unmerged ?? kind))?.essence;
  try {
    if (essence) return essence(text);
  } catch {
    // Setup or a check says what is wrong with it.
  }
  return text.split('\n').flatMap((line) => line.replace(/(^|\s)#.*/s, '').trim() || []);
}

function within(table: string, names: string[]): string[] {
  return names.map((name) => `${table}.${name}`);
}

function fields(format: { parse(text: string): unknown; stringify(value: Table): string }, names: string[]): Format {
  const read = (text: string | undefined): Table =>
    text === undefined ? {} : (JSON.parse(JSON.stringify(format.parse(text.replace(/^\uFEFF/, '')) ?? {})) as Table);
  const copy = (to: Table, from: Table): Table =>
    names.reduce((table, name) => copyField(table, from, name.split('.')), to);
  const merge: Merge = (base, changed) => {
    const [before, after] = [read(base), read(changed)];
    const merged = copy(before, after);
    if (base !== undefined && isDeepStrictEqual(merged, before)) return base;
    return isDeepStrictEqual(merged, after) ? changed : format.stringify(merged);
  };
  return { merge, essence: (text) => copy({}, read(text)) };
}

function copyField(to: Table, from: Table, [name = '', ...rest]: string[]): Table {
  if (isDeepStrictEqual(to[name], from[name])) return to;
  const value = rest.length > 0 ? copyField((to[name] ?? {}) as Table, (from[name] ?? {}) as Table, rest) : from[name];
  const isAbsent = value === undefined || (rest.length > 0 && Object.keys(value as Table).length === 0);
  return isAbsent ? Object.fromEntries(Object.entries(to).filter(([key]) => key !== name)) : { ...to, [name]: value };
}
