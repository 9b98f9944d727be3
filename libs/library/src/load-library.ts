import { packageRoot, type Home } from '@andon/home';
import { unlessProblems, type Parsed } from '@andon/settings';
import { join } from 'node:path';
import { overlay, readLibraryFolder, type Library, type LibraryFolder } from './library-folder';

/** The built-in definitions under the operator's. A broken override is a problem, never a silent fall back. */
export async function loadLibrary(home: Home): Promise<Parsed<Library>> {
  const folders = await readInstalledFolders(home);
  return unlessProblems(
    folders.flatMap((folder) => folder.problems),
    overlay(...folders),
  );
}

export async function readInstalledFolders(home: Home): Promise<LibraryFolder[]> {
  const root = join(packageRoot, 'library');
  const builtIn = await readLibraryFolder(root);
  if (builtIn.files.length === 0)
    builtIn.problems.push({ file: root, line: 0, message: 'The built-in library is missing. Install Andon again.' });
  return [builtIn, await readLibraryFolder(join(home.root, 'library'))];
}
