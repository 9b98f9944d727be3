import { execa } from 'execa';
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { checkout, readJson } from '../bootstrap/checkout.js';
import { isBuilt } from './fingerprint.js';

let root;

function write(path, content) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), typeof content === 'string' ? content : JSON.stringify(content));
}

const node = (...args) => execa(process.execPath, args, { cwd: root, reject: false });
const build = (...args) => node('infra/bundler/main.js', ...args);
const output = async () => (await node('dist/main.js')).stdout;
const lateChunks = () => readdirSync(join(root, 'dist/chunks')).filter((name) => name.startsWith('late'));

beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), 'andon-build-'));
  for (const folder of ['infra/bootstrap', 'infra/bundler']) {
    cpSync(join(checkout, folder), join(root, folder), { recursive: true });
  }
  const tsconfig = readJson(join(checkout, 'tsconfig.json'));
  write('tsconfig.json', { ...tsconfig, compilerOptions: { ...tsconfig.compilerOptions, types: [] } });
  write('package.json', {
    type: 'module',
    workspaces: ['apps/*', 'libs/*'],
    dependencies: { 'reflect-metadata': '*' },
  });
  write('apps/cli/package.json', { type: 'module' });
  write('apps/console/package.json', { type: 'module' });
  write('apps/console/index.html', '<title>first</title>');
  write('libs/word/package.json', { type: 'module', exports: { './late': './src/late.ts' } });
  write('libs/word/src/late.ts', "export const word: string = 'first';");
  write('apps/cli/src/console.d.ts', 'declare const console: { log(...values: unknown[]): void };');
  write('apps/cli/src/main.ts', "console.log((await import('@andon/word/late')).word); export {};");

  mkdirSync(join(root, 'node_modules/@andon'), { recursive: true });
  symlinkSync(join(root, 'libs/word'), join(root, 'node_modules/@andon/word'));
  for (const name of ['esbuild', 'typescript', 'reflect-metadata', 'picocolors', 'undici', 'vite']) {
    symlinkSync(join(checkout, 'node_modules', name), join(root, 'node_modules', name));
  }
});

afterEach(() => rmSync(root, { recursive: true }));

test('keeps the decorator metadata that injection needs', async () => {
  write(
    'apps/cli/src/main.ts',
    `import 'reflect-metadata';
     class Clock {}
     @((_: object) => {}) class Engine { constructor(readonly clock: Clock) {} }
     console.log(Reflect.getMetadata('design:paramtypes', Engine)[0].name);`,
  );
  await build();
  expect(await output()).toBe('Clock');
});

test('is stale once a source changes, and keeps the chunk that a running process may still load', async () => {
  expect(isBuilt(root)).toBe(false);
  await build();
  write('libs/word/src/late.spec.ts', 'a spec is not built');
  expect([await output(), isBuilt(root)]).toEqual(['first', true]);

  write('libs/word/src/late.ts', "export const word: string = 'second';");
  expect(isBuilt(root)).toBe(false);
  await build();
  expect([await output(), lateChunks().length]).toEqual(['second', 2]);

  await build('--clean');
  expect([await output(), lateChunks().length]).toEqual(['second', 1]);
});

test('builds the console again only when its own sources change', async () => {
  const page = join(root, 'dist/console/index.html');
  await build();
  const { mtimeMs } = statSync(page);
  write('libs/word/src/late.ts', "export const word: string = 'second';");
  await build();
  expect(statSync(page).mtimeMs).toBe(mtimeMs);

  write('apps/console/index.html', '<title>second</title>');
  expect(isBuilt(root)).toBe(false);
  await build();
  expect([readFileSync(page, 'utf8'), isBuilt(root)]).toEqual([expect.stringContaining('second'), true]);
});

test('bundles despite a type error only when forced, and does not count that as built', async () => {
  write('libs/word/src/late.ts', 'export const word: string = 7;');
  expect(await build()).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('TS2322') });
  expect(await output()).toBe('');

  expect((await build('--force')).exitCode).toBe(0);
  expect([await output(), isBuilt(root)]).toEqual(['7', false]);
});

test('refuses a package that an installed Andon would lack', async () => {
  write('apps/cli/src/main.ts', "import 'picocolors';");
  expect(await build()).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('would lack picocolors') });
});

test('refuses a late import of bundled CommonJS, whose names would be undefined', async () => {
  write('package.json', { type: 'module', workspaces: ['apps/*', 'libs/*'], dependencies: { undici: '*' } });
  write('apps/cli/src/main.ts', "export const { fetch } = await import('undici');");
  expect((await build('--force')).stderr).toContain('undici is bundled CommonJS');
});
