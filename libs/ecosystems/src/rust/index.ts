import * as toml from 'smol-toml';
import type { Ecosystem } from '../ecosystem';
import { README_OR_LICENSE, wholeFile } from '../formats/declarations';
import { tomlEntry, tomlPackages } from '../formats/lockfile-entries';
import { sumOf } from '../formats/patterns';
import { restoreKeys } from '../formats/restorers';
import { repeated } from '../formats/shell';
import { field, keysIn, textsAt, within } from '../formats/tables';
import { testLines } from './test-lines';
import { runner } from './runner';
import { registries, toolchain } from './toolchain';
import { posix } from 'node:path';

const CHECK_FIELDS = [
  ...['lib', 'bin', 'test', 'profile', 'lints', 'features.default'],
  ...within('package', ['autotests', 'autolib', 'autobins']),
  ...within('workspace', ['members', 'default-members', 'exclude']),
];

/** Cargo refuses a package without a target, or without one that its manifest names. */
function needs(path: string, { text, isNew }: { text: string; isNew: boolean }): boolean {
  const isNamed =
    path.endsWith('.rs') && [posix.basename(path, '.rs'), path].some((name) => text.includes(`"${name}"`));
  return isNamed || (isNew && (/(^|\/)(lib|main)\.rs$/.test(path) || README_OR_LICENSE.test(path)));
}

export const rust: Ecosystem = {
  order: 40,
  languages: { rust: { extensions: ['rs'], manifests: ['Cargo.toml'] } },
  frameworks: { axum: 'axum', tokio: 'tokio', actix: 'actix-web' },
  detection: {
    manifests: ['Cargo.toml'],
    async detect(files) {
      if (!files.has('Cargo.toml')) return undefined;
      const workspace = field(await files.toml('Cargo.toml'), 'workspace');
      // A project that lists default members has left the others out for a reason.
      const scope = workspace && !field(workspace, 'default-members') ? ' --workspace' : '';
      return { language: 'Rust', setup: ['cargo fetch'], verify: [`cargo test --offline${scope}`] };
    },
    covers: async (outer) => field(await outer.toml('Cargo.toml'), 'workspace') !== undefined,
  },
  app: { buildsPages: (root) => root.hasAnywhere('Cargo.toml') },
  paths: {
    manifests: [/Cargo\.toml|rust-toolchain(\.toml)?|build\.rs/],
    output: [/target|Cargo\.lock/],
    runnerSettings: [/\.cargo\/config(\.toml)?|nextest\.toml|\.?(tarpaulin|clippy)\.toml|rust-toolchain(\.toml)?/],
  },
  files: [
    {
      name: /Cargo\.toml/,
      declarations: { ...wholeFile, needs },
      dependencies: (text) => keysIn(toml.parse(text), ['dependencies', 'dev-dependencies', 'workspace.dependencies']),
      restoreChecks: restoreKeys(toml, CHECK_FIELDS),
    },
    {
      name: /\.cargo\/config(\.toml)?/,
      registries: (text) => textsAt(/^\.(registries\..+\.index|source\..+\.registry)$/, toml.parse(text)),
    },
  ],
  lockfiles: [
    {
      name: 'Cargo.lock',
      manifest: 'Cargo.toml',
      read: tomlPackages,
      isDownloaded: true,
      command: {
        program: 'cargo',
        entry: tomlEntry,
        arguments: ({ upgrade }) => `update ${repeated('--package', upgrade).join(' ') || '--workspace'}`,
      },
    },
  ],
  toolchain,
  registries,
  setup: {
    probes: [
      [/Cargo\.(toml|lock)/, 'cd /tmp && cargo new --quiet query && cd query && cargo add cfg-if && cargo fetch'],
    ],
  },
  caches: { home: ['.cargo/registry', '.cargo/git'], registry: /^\.cargo\/((registry|git)\/|\.[a-z-]+$)/ },
  tests: {
    runners: [runner],
    paths: ['**/tests.rs'],
    // In source, `it.next()`, `.skip(` and `.expect(` are ordinary calls.
    inSource: { extension: 'rs', test: /#\[(\w+::)?test/, skip: /#\[ignore/, assertion: /assert/, testLines },
    buildFailure: /could not compile/,
    amongCode: /#\[[\w:]*test\b|^\s*\/\/[/!] ```/,
    countPassed: (output) => sumOf(output, [/^test result: ok\. (\d+) passed/gm]),
  },
};
