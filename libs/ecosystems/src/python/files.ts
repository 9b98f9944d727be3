import * as toml from 'smol-toml';
import type { FileKind, Lockfile } from '../ecosystem';
import { isRecorded, onlyFields, README_OR_LICENSE, wholeFile } from '../formats/declarations';
import { type EntryReader, tomlEntry, tomlPackages } from '../formats/lockfile-entries';
import { captures, withoutBom, withoutSpace } from '../formats/patterns';
import { restoreKeys } from '../formats/restorers';
import { repeated } from '../formats/shell';
import { field, keysIn, textsAt, textsOf, valuesOf, within } from '../formats/tables';

const PYPROJECT_FIELDS = [
  ...within('project', ['name', 'version', 'dynamic', 'requires-python', 'dependencies', 'optional-dependencies']),
  ...within('build-system', ['requires', 'build-backend']),
  ...within('tool.poetry', ['name', 'version', 'package-mode', 'dependencies', 'dev-dependencies']),
  ...within('tool.poetry', ['group', 'extras', 'source']),
  ...within('tool.uv', ['package', 'workspace', 'sources', 'index', 'environments', 'conflicts', 'default-groups']),
  ...within('tool.uv', ['dev-dependencies', 'constraint-dependencies', 'override-dependencies']),
  'dependency-groups',
];
const PDM_FIELDS = within('tool.pdm', ['dev-dependencies', 'source', 'resolution']);
const CHECK_FIELDS = [
  'project.entry-points.pytest11',
  ...within('tool', ['pytest', 'coverage', 'mypy', 'pyright', 'ruff', 'tox', 'poe', 'taskipy']),
  ...within('tool', ['pdm.scripts', 'hatch.envs']),
];
const INDEX_FIELDS = /^(\.tool\.(uv|poetry|pdm))?(\.pip)?\.((index|source)\.url|(extra-)?index-url)$/;

/** A name such as `install_requires`, set to a list or dictionary of nothing but plain strings. */
const REQUIREMENT_LIST =
  /\b\w{0,40}(?:require|dependencies|deps)\w{0,40}\s*=\s*[[{](?:[\s,:[\]]|"[^"\\\n]*"|'[^'\\\n]*'|#[^\r\n]*\r?\n)*[\]}],?/gi;

function mergeSetupScript(base: string | undefined, changed: string): string | undefined {
  const rest = (text: string): string => withoutSpace(text.replace(REQUIREMENT_LIST, ''));
  return base !== undefined && rest(base) === rest(changed) ? changed : base;
}

const namesOf = (lines: string[]): string[] => lines.flatMap((line) => /^\s*([A-Za-z][\w.-]*)/.exec(line)?.[1] ?? []);

function pyprojectDependencies(text: string): string[] {
  const file = toml.parse(text);
  const lists = [
    field(file, 'project', 'dependencies'),
    ...valuesOf(field(file, 'project', 'optional-dependencies')),
    ...valuesOf(field(file, 'dependency-groups')),
  ];
  const poetry = [field(file, 'tool', 'poetry'), ...valuesOf(field(file, 'tool', 'poetry', 'group'))];
  return [...namesOf(lists.flatMap(textsOf)), ...poetry.flatMap((group) => keysIn(group, ['dependencies']))];
}

export const files: FileKind[] = [
  {
    name: /pyproject\.toml/,
    declarations: {
      ...onlyFields(toml, PYPROJECT_FIELDS),
      needs: (path, { isNew }) => isNew && (/(^|\/)__init__\.py$/.test(path) || README_OR_LICENSE.test(path)),
    },
    recorded: onlyFields(toml, [...PYPROJECT_FIELDS.filter(isRecorded), ...PDM_FIELDS]),
    dependencies: pyprojectDependencies,
    restoreChecks: restoreKeys(toml, CHECK_FIELDS),
  },
  { name: /setup\.py/, declarations: { merge: mergeSetupScript } },
  { name: /setup\.cfg/, declarations: wholeFile },
  {
    name: /([^/]*(requirements|constraints)|requirements\/)[^/]*\.txt/,
    declarations: { ...wholeFile, isUnlocked: true },
  },
  { name: /requirements([-_./][\w.-]+)?\.(txt|in)/, dependencies: (text) => namesOf(text.split('\n')) },
  {
    name: /Pipfile/,
    recorded: { normalize: (text) => ({ ...toml.parse(withoutBom(text)), scripts: undefined }) },
    dependencies: (text) => keysIn(toml.parse(text), ['packages', 'dev-packages']),
  },
  { name: /(pyproject|uv)\.toml/, registries: (text) => textsAt(INDEX_FIELDS, toml.parse(text)) },
  { name: /pip\.conf/, registries: (text) => captures(text, /^(?:extra[-_])?index[-_]url\s*[=:]\s*(\S+)/gm) },
  {
    name: /requirements[^/]*\.(txt|in)/,
    registries: (text) => captures(text, /^\s*(?:-i|--(?:extra-)?index-url)[\s=]+(\S+)/gm),
  },
];

const pipenvEntries: EntryReader = (text) =>
  Object.entries(JSON.parse(text) as Record<string, Record<string, Record<string, string | undefined>>>)
    .flatMap(([group, packages]) => (group === '_meta' ? [] : Object.entries(packages)))
    .map(([name, entry]) => [
      `${name} ${entry.version?.replace(/^==/, '') ?? entry.ref ?? entry.path ?? entry.file}`,
      JSON.stringify(entry),
    ]);

const ofPyproject = { manifest: 'pyproject.toml', read: tomlPackages };

export const lockfiles: Lockfile[] = [
  {
    name: 'uv.lock',
    ...ofPyproject,
    isDownloaded: true,
    command: {
      program: 'uv',
      entry: tomlEntry,
      arguments: ({ upgrade }) => ['lock', ...repeated('--upgrade-package', upgrade)].join(' '),
    },
  },
  {
    name: 'poetry.lock',
    ...ofPyproject,
    isDownloaded: true,
    command: {
      program: 'poetry',
      entry: tomlEntry,
      // Poetry 1 upgrades everything without an option that Poetry 2 refuses.
      arguments: ({ upgrade }) =>
        upgrade.length > 0
          ? `update --lock --no-interaction ${upgrade.join(' ')}`
          : 'lock --no-interaction $(poetry lock --help | grep -om1 -e --no-update)',
    },
  },
  { name: 'pdm.lock', ...ofPyproject },
  { name: 'Pipfile.lock', manifest: 'Pipfile', read: pipenvEntries },
];
