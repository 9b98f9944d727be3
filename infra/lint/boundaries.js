import nx from '@nx/eslint-plugin';
import { join } from 'node:path';
import { checkout, projectFolders, readJson } from '../bootstrap/checkout.js';
import { noSql } from './no-sql.js';

// What a pure project may import. None of these reads a file, a socket or the clock for its caller.
const purePackages = [
  ...['@xmldom/xmldom', 'canonicalize', 'croner', 'htmlparser2', 'ini', 'leven', 'markdown-it', 'picomatch'],
  ...['smol-toml', 'tap-parser', 'yaml', 'zod'],
];
const pureBuiltins = ['assert', 'assert/strict', 'buffer', 'crypto', 'path', 'path/posix', 'url', 'util', 'zlib'];

const depConstraints = [
  { sourceTag: 'pure', onlyDependOnLibsWithTags: ['pure'] },
  { sourceTag: 'lib', onlyDependOnLibsWithTags: ['pure', 'lib'] },
  { sourceTag: 'service', onlyDependOnLibsWithTags: ['pure', 'lib'] },
  { sourceTag: 'app', onlyDependOnLibsWithTags: ['pure', 'lib', 'service'] },
  { sourceTag: 'testing', onlyDependOnLibsWithTags: ['pure', 'lib', 'service'] },
];

const message = 'A pure project has no I/O, clock or randomness. Take the value as an argument.';
// Nx's own rule for packages passes any that the lockfile marks as bundled, and Andon bundles all of its own.
const pureImports = [...purePackages, ...pureBuiltins.map((name) => `node:${name}`)];
const impureGlobals = ['process', 'fetch', 'performance', 'setTimeout', 'setInterval', 'console', 'globalThis'];

const purityRules = {
  'no-restricted-imports': [
    'error',
    { patterns: [{ regex: `^(?!\\.|@andon/|(${pureImports.join('|')})$)`, message }] },
  ],
  'no-restricted-globals': ['error', ...impureGlobals.map((name) => ({ name, message }))],
  'no-restricted-properties': [
    'error',
    { object: 'Date', property: 'now', message },
    { object: 'Math', property: 'random', message },
  ],
  'no-restricted-syntax': [
    'error',
    { selector: 'NewExpression[callee.name="Date"][arguments.length=0]', message },
    { selector: 'CallExpression[callee.name="Date"]', message },
    { selector: 'ImportExpression', message },
    { selector: 'ImportDeclaration[source.value=/crypto$/] ImportSpecifier[imported.name=/^random/]', message },
  ],
};

/** Nx skips its rule, with exit code 0, unless a project graph is cached. So the graph is made before every run. */
async function cacheProjectGraph() {
  process.env.NX_ISOLATE_PLUGINS ??= 'false';
  const { createProjectGraphAsync } = await import('nx/src/devkit-exports.js');
  return createProjectGraphAsync({ exitOnError: false });
}

/** ESLint configuration for who may import whom, by the tags in each project's package.json. Specs may import all. */
export async function boundaries({ source, tests }) {
  const projects = Object.keys((await cacheProjectGraph()).nodes);
  const isPure = (folder) => readJson(join(checkout, folder, 'package.json')).nx?.tags?.includes('pure');
  const pureSource = projectFolders(checkout)
    .filter(isPure)
    .map((folder) => `${folder}/src/**/*.ts`);

  return [
    {
      files: source,
      ignores: tests,
      plugins: { '@nx': nx },
      rules: {
        // The CLI imports a project's types at once and its code only when a command needs it.
        // Nx's graph has the specs' imports too, which run in circles. knip finds those of the source.
        '@nx/enforce-module-boundaries': [
          'error',
          {
            depConstraints,
            checkDynamicDependenciesExceptions: ['@andon/**'],
            ignoredCircularDependencies: projects.map((name) => [name, `!${name}`]),
          },
        ],
      },
    },
    {
      files: [...source, 'infra/**/*.ts'],
      // The embedded server makes its database, and the benchmark looks into that of DBOS.
      ignores: [...tests, ...pureSource, 'libs/{embedded,store,testing}/**', 'infra/bench/engine/sides.ts'],
      plugins: { andon: { rules: { 'no-sql': noSql } } },
      rules: { 'andon/no-sql': 'error' },
    },
    // A hook runs in the sandbox, inside a project's test runner.
    { files: pureSource, ignores: [...tests, 'libs/ecosystems/src/*/hooks/**'], rules: purityRules },
  ];
}
