import { detectApp, detectUiPaths } from './detect-app';

const repository = (files: Record<string, string>) => ({
  files: Object.keys(files),
  read: (path: string) => Promise.resolve(files[path]),
});
const scripts = (scripts: object) => JSON.stringify({ scripts });
const VITE = scripts({ dev: 'vite', build: 'vite build' });

it.each<[string, Record<string, string>]>([
  ['an empty repository', {}],
  ['a library', { 'package.json': scripts({ test: 'jest', start: 'echo none' }) }],
  ['a desktop program', { 'package.json': scripts({ start: 'electron .' }), 'src/index.html': '' }],
  ['an example', { 'examples/shop/package.json': VITE }],
  ["a server's template", { 'go.mod': '', 'web/index.html': '' }],
  ['a page that has to be built', { 'package.json': scripts({ build: 'webpack' }), 'public/index.html': '' }],
])('finds no app in %s', async (_, files) => {
  expect(await detectApp(repository(files))).toBeUndefined();
});

it.each<[Record<string, string>, object]>([
  [{ 'package.json': `\uFEFF${VITE}\r\n` }, { start: 'npm run dev' }],
  [{ 'package.json': scripts({ dev: 'tsc -w', start: 'node server.js' }) }, { start: 'npm run start' }],
  [{ 'package.json': scripts({ dev: 'next dev', start: 'next start' }), 'yarn.lock': '' }, { start: 'yarn run dev' }],
  [{ 'pnpm-lock.yaml': '', 'my web/package.json': VITE }, { start: "cd './my web' || exit; pnpm run dev" }],
  [{ 'manage.py': '' }, { start: expect.stringContaining('manage.py runserver') }],
  [{ 'app.py': 'app = Flask(__name__)' }, { start: expect.stringContaining('-m flask run') }],
  [{ 'public/index.html': '' }, { staticFolder: 'public' }],
])('starts %j', async (files, app) => {
  expect(await detectApp(repository(files))).toEqual(app);
});

it('chooses the app that the change is in, and takes only front ends for the interface', async () => {
  const api = scripts({ start: 'node main.js' });
  const several = repository({ 'api/package.json': api, 'admin/package.json': VITE, 'store/package.json': VITE });
  expect(await detectApp(several, ['store/src/cart.js'])).toEqual({ start: 'cd store || exit; npm run dev' });
  expect(await detectApp(several, ['shared/button.css'])).toEqual({ start: 'cd admin || exit; npm run dev' });
  expect((await detectUiPaths(several)).filter((glob) => glob.includes('src'))).toEqual([
    'admin/src/**',
    'store/src/**',
  ]);
});
