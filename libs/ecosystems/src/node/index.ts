import type { Ecosystem } from '../ecosystem';
import { sumOf } from '../formats/patterns';
import { app } from './app';
import { detection } from './detect';
import { files } from './files';
import { lockfiles } from './lockfiles';
import { runner } from './runner';
import { registries, toolchain } from './toolchain';

const PASSED = [
  /^(?:#|ℹ) pass +(\d+)$/gm, // node:test, tape
  /^ *Tests:? .*?\b(\d+) passed/gm, // Jest, Vitest
  /^ +(\d+) (?:passing|tests? passed)\b/gm, // Mocha, AVA
];
/** Node counts a file that ran no test, or was ended before it could, as one test that passed. */
const FILE_WITHOUT_TESTS = /^(?:ok \d+ -|✔) \S+\.[cm]?[jt]sx?(?: \([\d.]+ms\))?$/gm;

export const node: Ecosystem = {
  order: 10,
  languages: {
    typescript: { extensions: ['ts', 'tsx', 'mts', 'cts'], manifests: ['tsconfig.json', 'deno.json'] },
    javascript: { extensions: ['js', 'jsx', 'mjs', 'cjs'] },
  },
  frameworks: {
    ...{ react: 'react', vue: 'vue', svelte: 'svelte', express: 'express', fastify: 'fastify' },
    ...{ nextjs: 'next', angular: '@angular/core', nestjs: '@nestjs/core' },
  },
  detection,
  app,
  files,
  lockfiles,
  toolchain,
  registries,
  paths: {
    manifests: [/package\.json|pnpm-workspace\.yaml|\.npmrc|\.yarnrc(\.yml)?|\.pnpmfile\.cjs|binding\.gyp/],
    installed: [/node_modules/],
    generated: [
      /node_modules|\.(nyc_output|turbo|pnpm-store|eslintcache)|[^/]+\.tsbuildinfo|(npm-debug|yarn-error)\.log/,
    ],
    output: [/playwright-report|\.(next|nuxt|tap)/],
    runnerSettings: [
      /(jest|vitest|vite|playwright(-ct)?|cypress|ava|babel|eslint|karma|wdio|nightwatch|web-test-runner|wtr|codecept|protractor|rstest|nyc)([.-][\w-]+)*\.(config|conf|workspace|projects|setup)(\.[^/]+)?/,
      /\.(mocharc|taprc|nycrc|c8rc|babelrc|swcrc|eslintrc|eslintignore|npmrc|yarnrc|pnpmfile|testcaferc)[^/]*/,
      /(tsconfig[^/]*|turbo|nx|lerna|biome|angular|cypress|node\.config|jest(-[\w-]+)?)\.jsonc?|pnpm-workspace\.yaml|mocha\.opts/,
      /jasmine(-browser)?\.(json|[cm]?js)|\.?testem\.(json|ya?ml|c?js)|cucumber\.(json|ya?ml|[cm]?js)/,
      /jest\.preset\.[cm]?js|\.?bunfig\.toml|node_modules\/.+/,
    ],
  },
  setup: {
    probes: [
      [/package\.json|package-lock\.json|npm-shrinkwrap\.json|pnpm-[^/]*\.yaml|yarn\.lock/, 'npm view ms name'],
      [/package\.json|yarn\.lock/, '[ -e yarn.lock ] && { yarn npm info ms --fields name || yarn info ms name; }'],
    ],
    findTools: ['pnpm', 'yarn']
      .map((tool) => `command -v ${tool} >/dev/null || ${tool}() { corepack ${tool} "$@"; }`)
      .join('\n'),
    firstInstall: {
      manifest: 'package.json',
      declaresPackages: /"(dependencies|devDependencies|optionalDependencies)"\s*:\s*\{\s*"/,
      command: 'npm install --no-audit --no-package-lock',
    },
  },
  caches: { home: ['.npm', '.yarn', '.bun'], workspace: /\.yarn\/cache|\.pnpm-store/, registry: /^\.npm\// },
  tests: {
    runners: [runner],
    paths: ['**/{__tests__,__snapshots__,__mocks__}/**', '**/*.test-d.*', '**/test.{js,mjs,cjs,ts}'],
    patterns: {
      // The chain is bounded, because a search from every `it.` to the end of a long one takes quadratic time.
      test: /(?<![\w.])(t\.)?(it|test)['")]*(\.\w+){0,3}\(/,
      skip: /\.(only|todo|fixme|failing)\b|(?<![\w.])[xf](it|test|describe)\(|\b(skip|todo|only):(?! *false)/,
      assertion: /\b[eE]xpect[.(]|\.should\b|\bt\.(is|true|false|ok|equal|deepEqual|throws)/,
    },
    buildFailure:
      /Cannot find (module|package)|MODULE_NOT_FOUND|does not provide an export|error TS\d+|Failed to (resolve import|load url)|SyntaxError|is not a (function|constructor)\b/,
    isolable: /\.[cm]?[jt]sx?$/,
    amongCode: /import\.meta\.vitest/,
    countPassed: (output) => sumOf(output, PASSED) - (output.match(FILE_WITHOUT_TESTS)?.length ?? 0),
  },
  commands: {
    scripts: {
      files: ['package.json', 'deno.json'],
      runner: /\b(npm|pnpm|yarn|bun|run-[sp]|npm-run-all2?|turbo|nx|lerna|concurrently|wireit|deno)\b|--run\b/,
      nameOf: (word) => (word === 't' ? 'test' : word.replace(/^(npm|pnpm|yarn):/, '')),
    },
    launchers: /cross-env|npx|c8|nyc|node|tsx|ts-node/,
  },
};
