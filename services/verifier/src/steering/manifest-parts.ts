import { posix } from 'node:path';
import * as toml from 'smol-toml';
import {
  bazel,
  cmake,
  gradleBuild,
  gradleSettings,
  meson,
  mix,
  msBuild,
  swiftPackage,
  type Restorer,
} from './build-scripts';

type Table = Record<string, unknown>;

const at = (table: Table, keys: readonly string[]): unknown =>
  keys.reduce<unknown>((value, key) => (value as Table | undefined)?.[key], table);

function byKeys(parse: (text: string) => Table, write: (table: Table) => string, dotted: readonly string[]): Restorer {
  return (before, after) => {
    const [old, now] = [parse(before.trimStart()), parse(after.trimStart())];
    const differing = dotted
      .map((name) => name.split('.'))
      .filter((keys) => JSON.stringify(at(old, keys)) !== JSON.stringify(at(now, keys)));
    for (const keys of differing) {
      const holder = keys.slice(0, -1).reduce((table, key) => (table[key] ??= {}) as Table, now);
      const [name, value] = [String(keys.at(-1)), at(old, keys)];
      if (value === undefined) Reflect.deleteProperty(holder, name);
      else holder[name] = value;
    }
    return differing.length > 0 ? write(now) : undefined;
  };
}

// A file that the change adds or deletes is compared with an empty one.
const json = (keys: readonly string[]): Restorer =>
  byKeys((text) => JSON.parse(text || '{}') as Table, JSON.stringify, keys);

const deno = json(['tasks', 'test', 'lint', 'exclude', 'workspace', 'compilerOptions']);

const POM_PARTS =
  /<(build|profiles|modules|skip\w*|maven\.test\.[\w.]+|test|groups|excludedGroups|packaging|surefire\.[\w.]+)>[^]*?<\/\1>/g;
const POM_DEPENDENCIES = /<dependencies>[^]*?<\/dependencies>/;

const pom: Restorer = (before, after) => {
  const partsOf = (text: string): string => (text.match(POM_PARTS) ?? []).join().replace(/\s/g, '');
  if (partsOf(before) === partsOf(after)) return undefined;
  const dependencies = POM_DEPENDENCIES.exec(after.replace(POM_PARTS, ''))?.[0];
  const old = POM_DEPENDENCIES.exec(before.replace(POM_PARTS, ''))?.[0];
  return old && dependencies ? before.replace(old, () => dependencies) : before;
};

/** Manifests hold dependencies too, and the new code may need the new ones, so only a part of each is put back. */
const MANIFEST_PARTS = new Map<string, Restorer>([
  [
    'package.json',
    json([
      'scripts',
      'bin',
      'config',
      'jest',
      'mocha',
      'ava',
      'tap',
      'babel',
      'tsd',
      'c8',
      'nyc',
      'eslintConfig',
      'xo',
      'wireit',
      'nx',
      'workspaces',
    ]),
  ],
  [
    'pyproject.toml',
    byKeys(toml.parse, toml.stringify, [
      'project.entry-points.pytest11',
      ...['pytest', 'coverage', 'mypy', 'pyright', 'ruff', 'tox', 'poe', 'taskipy', 'pdm.scripts', 'hatch.envs'].map(
        (tool) => `tool.${tool}`,
      ),
    ]),
  ],
  [
    'Cargo.toml',
    byKeys(toml.parse, toml.stringify, [
      'lib',
      'bin',
      'test',
      'profile',
      'lints',
      'features.default',
      'package.autotests',
      'package.autolib',
      'package.autobins',
      'workspace.members',
      'workspace.default-members',
      'workspace.exclude',
    ]),
  ],
  ['pom.xml', pom],
  ['composer.json', json(['scripts', 'autoload-dev.files', 'config.bin-dir'])],
  ['deno.json', deno],
  ['deno.jsonc', deno],
  ['build.gradle', gradleBuild],
  ['build.gradle.kts', gradleBuild],
  ['settings.gradle', gradleSettings],
  ['settings.gradle.kts', gradleSettings],
  ['CMakeLists.txt', cmake],
  ['meson.build', meson],
  ['mix.exs', mix],
  ['Package.swift', swiftPackage],
  ['BUILD', bazel],
  ['BUILD.bazel', bazel],
  ...['.csproj', '.fsproj', '.vbproj', '.sln', '.slnx'].map((extension) => [extension, msBuild] as const),
]);

/** Unset for a file that is no manifest. */
export const restorerOf = (path: string): Restorer | undefined =>
  MANIFEST_PARTS.get(posix.basename(path)) ?? MANIFEST_PARTS.get(posix.extname(path));
