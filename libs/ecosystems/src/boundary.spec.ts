import { packageRoot } from '@andon/home';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { collect } from './all';
import * as listed from './list';

/** These are ordinary words of Andon's own too, as in a workflow's node or a git bundle. */
const AMBIGUOUS = ['node', 'go', 'c', 'bundle', 'hatch'];
const WORDS = [
  ...Object.keys(listed),
  ...collect(({ languages = {} }) => Object.keys(languages)),
  ...collect(({ toolchain }) => toolchain?.programs),
  ...collect(({ detection }) => detection?.manifests),
  ...collect(({ lockfiles }) => lockfiles?.flatMap(({ name, manifest }) => [name, manifest])),
  ...'node_modules npmrc jest vitest mocha pytest unittest venv pycache site-packages conda golang jvm'.split(' '),
  ...'GOPROXY GOFLAGS rspec composer phpunit nuget csproj cmake meson'.split(' '),
].filter((word) => !AMBIGUOUS.includes(word));
const NAMES_ONE = new RegExp(
  // A name in a pattern has its dots escaped. Andon itself is TypeScript, and runs JavaScript in browsers.
  `(?<![a-z])(?!(type|java)script)(${WORDS.map((word) => word.replaceAll('.', '\\\\*\\.')).join('|')})(?![a-z])`,
  'i',
);

/** Each is matched against `path: line`. */
const EXCEPTIONS: [reason: string, where: RegExp][] = [
  ["the demo's and the controls' sample projects", /^\S*\/(demo|controls)\//],
  ["Andon's own package", /^libs\/(home|browser)\/.*(package\.json|node_modules)|`npm run build` in the checkout/],
  ['coding CLIs, which come from npm', /^libs\/agent\/src\/executors\/.*(npm install -g|node_modules)/],
  ["examples in the descriptions of agents' tools", /^libs\/agent\/\S*\/(update-dependencies|search)\.ts/],
  ['files that are not protected, which a new ecosystem must not add to', /const ABOUT_JENKINS =/],
  ['usual names of folders for infrastructure', /^libs\/guards\/src\/role-paths\.ts/],
  ['build tools that a project in any language may use', /const BUILD_TOOLS =/],
];

const sources = ['apps', 'libs', 'services']
  .flatMap((top) => readdirSync(join(packageRoot, top)).map((name) => `${top}/${name}`))
  .filter((project) => !['libs/ecosystems', 'libs/testing'].includes(project))
  .filter((project) => readdirSync(join(packageRoot, project)).includes('src'))
  .flatMap((project) =>
    readdirSync(join(packageRoot, project, 'src'), { recursive: true }).map((file) => `${project}/src/${file}`),
  )
  .filter((path) => /(?<!\.spec)\.tsx?$/.test(path));

// A comment may give an ecosystem as an example.
const mentions = sources.flatMap((path) =>
  readFileSync(join(packageRoot, path), 'utf8')
    .split('\n')
    .filter((line) => !/^\s*(\/\/|\/?\*)/.test(line) && NAMES_ONE.test(line))
    .map((line) => `${path}: ${line.trim()}`),
);

it.each(['cargo test', '/go\\.mod$/', "'Gemfile.lock'", 'PIP_CERT', '__pycache__'])('would notice %s', (text) => {
  expect(text).toMatch(NAMES_ONE);
});

it('finds no ecosystem named in any other library, service or app', () => {
  expect(sources.length).toBeGreaterThan(300);
  expect(mentions.filter((mention) => !EXCEPTIONS.some(([, where]) => where.test(mention)))).toEqual([]);
});

it.each(EXCEPTIONS)('still needs the exception for %s', (_, where) => {
  expect(mentions.some((mention) => where.test(mention))).toBe(true);
});
