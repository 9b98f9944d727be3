import { existsSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';

export const quoted = (text) => `'${text.replaceAll("'", `'\\''`)}'`;

function libraryFolders(root) {
  return (
    [join(root, 'usr', 'lib'), join(root, 'lib')]
      .filter((folder) => existsSync(folder))
      .flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)))
      .filter((folder) => basename(folder).includes('-linux-'))
      // PulseAudio, which Chromium links, keeps a library of its own below.
      .flatMap((folder) => [folder, join(folder, 'pulseaudio')].filter((one) => existsSync(one)))
  );
}

/**
 * Makes the program at `file`, in a package unpacked at `root`, runnable from `binFolder`. `env` and `args` are shell
 * words. The script lies in `root`, so that a sandbox which is given that folder has all that the program needs.
 */
export function addLauncher(binFolder, root, file, { env = '', args = '' } = {}) {
  const [launcher, script] = [binFolder, root].map((folder) => join(folder, basename(file)));
  const libraries = libraryFolders(root);
  rmSync(launcher, { force: true });
  if (libraries.length === 0 && !env) return symlinkSync(join(root, file), launcher);
  const words = [`LD_LIBRARY_PATH=${quoted(libraries.join(':'))}`, env, 'exec', quoted(join(root, file)), args, '"$@"'];
  writeFileSync(script, `#!/bin/sh\n${words.filter(Boolean).join(' ')}\n`, { mode: 0o755 });
  symlinkSync(script, launcher);
}
