import { packageRoot, type Home } from '@andon/home';
import { unlessProblems, type Parsed } from '@andon/settings';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { filesOf, type Folders, type Layer, parseLayer } from './layer';
import { overlay, type Library } from './library';
import { withoutUneditedCopies } from './upgrades';
import { readFolder } from './read-folder';
import { readStoredCopy, type Stored } from './stored';

/** Every installed library, whichever repositories it applies to. A broken one is a problem, never a silent fall back. */
export async function loadLibrary(home: Home): Promise<Parsed<Library>> {
  const layers = await readInstalled(home);
  return layers.ok ? libraryOf(layers.value) : layers;
}

export async function readInstalled(home: Home): Promise<Parsed<Layer[]>> {
  const [folders, stored] = await Promise.all([readFolders(home), readStoredCopy(home)]);
  return stored.ok ? { ok: true, value: layersOf(folders, stored.value) } : stored;
}

export const libraryOf = (layers: Layer[]): Parsed<Library> =>
  unlessProblems(
    layers.flatMap((layer) => layer.problems),
    overlay(layers),
  );

export async function readFolders(home: Home, builtInRoot = join(packageRoot, 'library')): Promise<Folders> {
  const languages = await readdir(join(builtInRoot, 'languages')).catch(() => []);
  const [own, general, ...others] = await Promise.all([
    readFolder(join(home.root, 'library'), 'home', 'folder'),
    readFolder(builtInRoot, 'general', 'built-in'),
    ...languages.sort().map((name) => readFolder(join(builtInRoot, 'languages', name), name, 'built-in')),
  ]);
  if (general.files.size === 0 || others.length === 0)
    general.problems.push({
      file: builtInRoot,
      line: 0,
      message: 'The built-in library is missing. Install Andon again.',
    });
  return { builtIn: [general, ...others], home: own };
}

/** In rising order of precedence. */
export const layersOf = (folders: Folders, stored: Stored): Layer[] => [
  ...folders.builtIn,
  ...stored.imports.map(({ name, files }) => parseLayer(name, 'imported', filesOf(files, `${name}: `))),
  withoutUneditedCopies(folders, stored),
  parseLayer('saved', 'saved', filesOf(stored.saved)),
];
