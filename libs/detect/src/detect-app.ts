import { commandLine } from '@andon/settings';
import { posix } from 'node:path';
import { isBelow, isSample, isSupport } from './folders';
import { nodeManager } from './node-manager';
import { Scripts } from './node-scripts';
import { Manifests, type Repository } from './repository';

/** A command for a shell at the root of the repository, or a folder of pages that need no server of their own. */
export type App = { start: string } | { staticFolder: string };

const MAX_FOLDERS = 200;
const MAX_DEPTH = 4;
const SERVING_SCRIPTS = ['dev', 'start', 'serve', 'develop'];
const FRONT_END =
  /\b(vite(?! build)|next|nuxt|nuxi|astro|ng serve|react-scripts|webpack serve|webpack-dev-server|parcel|vue-cli-service|remix|react-router|gatsby|docusaurus|vitepress|eleventy|rsbuild)\b/;
const NO_WEB_PAGE = /\b(electron|tauri|expo|react-native)\b/;
/** Setup makes the virtualenv in the project's folder, where it has dependencies. */
const PYTHON = 'PATH=".venv/bin:$PATH" python3';
const STATIC_FOLDERS = ['.', 'public', 'web', 'site', 'www', 'docs'];
/** Beside one of these an index.html may be a template, or the input of a build. */
const BUILT =
  /(^|\/)(pyproject\.toml|requirements\.txt|go\.mod|Cargo\.toml|pom\.xml|Gemfile|composer\.json|_config\.yml)$/;

interface Candidate {
  folder: string;
  run: string;
  /** Its sources are what the browser runs. */
  isFrontEnd: boolean;
}

/** How to serve the repository's web app. Of several, the one that holds most of the `changed` files. */
export async function detectApp(repository: Repository, changed: readonly string[] = []): Promise<App | undefined> {
  const root = new Manifests(repository);
  const candidates = await candidatesOf(root);
  const ownerOf = (file: string): Candidate | undefined => candidates.findLast(({ folder }) => isBelow(folder, file));
  const owners = changed.map(ownerOf);
  const share = (candidate: Candidate): number => owners.filter((owner) => owner === candidate).length;
  const [best] = candidates.toSorted((a, b) => share(b) - share(a) || Number(b.isFrontEnd) - Number(a.isFrontEnd));
  if (best) return { start: commandLine({ run: best.run, cwd: best.folder }) };

  if (root.files.some((file) => BUILT.test(file)) || new Scripts(await root.json('package.json')).checks('build'))
    return undefined;
  const staticFolder = STATIC_FOLDERS.find((folder) => root.has(posix.join(folder, 'index.html')));
  return staticFolder === undefined ? undefined : { staticFolder };
}

/** Globs of what the repository's front ends are made from, whatever the files' extensions. */
export async function detectUiPaths(repository: Repository): Promise<string[]> {
  const frontEnds = (await candidatesOf(new Manifests(repository))).filter(({ isFrontEnd }) => isFrontEnd);
  return frontEnds.flatMap(({ folder }) =>
    ['src', 'public', 'app', 'pages', 'components'].map((part) => posix.join(folder, part, '**')),
  );
}

/** Each comes after those that hold it. */
async function candidatesOf(root: Manifests): Promise<Candidate[]> {
  const marks = root.files.filter((file) => /(^|\/)(package\.json|manage\.py|app\.py)$/.test(file));
  const folders = [...new Set(marks.map((file) => posix.dirname(file)))]
    .filter(
      (folder) => folder === '.' || (folder.split('/').length <= MAX_DEPTH && !isSample(folder) && !isSupport(folder)),
    )
    .sort((a, b) => a.length - b.length)
    .slice(0, MAX_FOLDERS);
  const candidates: Candidate[] = [];
  for (const folder of folders) {
    const files = root.within(folder);
    const found = (await nodeApp(root, files)) ?? (await pythonApp(files));
    if (found) candidates.push({ ...found, folder });
  }
  return candidates;
}

async function nodeApp(root: Manifests, files: Manifests): Promise<Omit<Candidate, 'folder'> | undefined> {
  const manifest = await files.json('package.json');
  const scripts = new Scripts(manifest);
  const runs = (name: string, pattern: RegExp): boolean => scripts.work(name).some((work) => pattern.test(work));
  const usable = SERVING_SCRIPTS.filter((name) => scripts.work(name).length > 0 && !runs(name, NO_WEB_PAGE));
  const frontEnd = usable.find((name) => runs(name, FRONT_END));
  // A `dev` that runs no known server may only compile, so `start` comes first.
  const script = frontEnd ?? usable.find((name) => name !== 'dev') ?? usable[0];
  if (!script) return undefined;
  // A workspace's package has its manager from the root.
  const own = await nodeManager(files, manifest, false);
  const { name } = own.name === 'npm' ? await nodeManager(root, await root.json('package.json'), false) : own;
  return { run: `${name} run ${script}`, isFrontEnd: frontEnd !== undefined };
}

async function pythonApp(files: Manifests): Promise<Omit<Candidate, 'folder'> | undefined> {
  if (files.has('manage.py')) return { run: `${PYTHON} manage.py runserver --noreload`, isFrontEnd: false };
  const isFlask = /\bFlask\(/.test(await files.text('app.py'));
  return isFlask ? { run: `${PYTHON} -m flask run`, isFrontEnd: false } : undefined;
}
