import { existsSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';

const quoted = (text) => `'${text.replaceAll("'", `'\\''`)}'`;

function libraryFolders(root) {
  return [join(root, 'usr', 'lib'), join(root, 'lib')]
    .filter((folder) => existsSync(folder))
    .flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)))
    .filter((folder) => basename(folder).includes('-linux-'));
}

/** Makes the program at `file`, in a package unpacked at `root`, runnable from `binFolder`. */
export function addLauncher(binFolder, root, file) {
  const launcher = join(binFolder, basename(file));
  const libraries = libraryFolders(root);
  rmSync(launcher, { force: true });
  if (libraries.length === 0) return symlinkSync(join(root, file), launcher);
  const script = `#!/bin/sh\nLD_LIBRARY_PATH=${quoted(libraries.join(':'))} exec ${quoted(join(root, file))} "$@"\n`;
  writeFileSync(launcher, script, { mode: 0o755 });
}
