import ini from 'ini';
import * as yaml from 'yaml';
import type { FileKind } from '../ecosystem';
import { isRecorded, onlyFields } from '../formats/declarations';
import { captures } from '../formats/patterns';
import { restoreKeys } from '../formats/restorers';
import { keysIn, textsAt, within } from '../formats/tables';

const PACKAGE_FIELDS = [
  ...['name', 'version', 'license', 'bin', 'engines', 'os', 'cpu', 'workspaces', 'overrides', 'resolutions'],
  ...['dependencies', 'devDependencies', 'optionalDependencies', 'peerDependencies', 'bundleDependencies'],
  ...['bundledDependencies', 'dependenciesMeta', 'peerDependenciesMeta'],
];
const PNPM_FIELDS = [
  ...['packages', 'catalog', 'catalogs', 'overrides', 'packageExtensions', 'peerDependencyRules'],
  ...['onlyBuiltDependencies', 'ignoredBuiltDependencies', 'neverBuiltDependencies', 'allowBuilds'],
];
const BUN_FIELDS = ['catalog', 'catalogs', 'trustedDependencies', 'patchedDependencies'];
const CHECK_FIELDS = [
  ...['scripts', 'bin', 'config', 'jest', 'mocha', 'ava', 'tap', 'babel', 'tsd', 'c8', 'nyc', 'eslintConfig', 'xo'],
  ...['wireit', 'nx', 'workspaces'],
];

export const files: FileKind[] = [
  {
    name: /package\.json/,
    declarations: onlyFields(JSON, [...PACKAGE_FIELDS, ...within('pnpm', PNPM_FIELDS)]),
    recorded: onlyFields(JSON, [...PACKAGE_FIELDS.filter(isRecorded), ...BUN_FIELDS]),
    dependencies: (text) => keysIn(JSON.parse(text), ['dependencies', 'devDependencies', 'peerDependencies']),
    restoreChecks: restoreKeys(JSON, CHECK_FIELDS),
  },
  { name: /pnpm-workspace\.yaml/, declarations: onlyFields(yaml, PNPM_FIELDS) },
  {
    name: /deno\.jsonc?/,
    restoreChecks: restoreKeys(JSON, ['tasks', 'test', 'lint', 'exclude', 'workspace', 'compilerOptions']),
  },
  { name: /\.npmrc/, registries: (text) => textsAt(/[.:]registry$/, ini.parse(text)) },
  { name: /\.yarnrc/, registries: (text) => captures(text, /^"?(?:@\S+:)?registry"?\s+"?([^"\s]+)/gm) },
  {
    name: /\.yarnrc\.yml/,
    registries: (text) => textsAt(/\.npmRegistryServer$/, yaml.parse(text, { logLevel: 'error' })),
  },
];
