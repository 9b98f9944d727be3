import { type Mount, readOnly } from '@andon/sandbox';
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import which from 'which';
import { ProductFault } from './product';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome-stable', 'google-chrome'];
const REMEDY = 'Run `andon doctor --install`, or name a Chromium or Chrome under `browser.program` in config.yaml.';

export interface Chromium {
  program: string;
  /** What the sandbox needs beside the system's folders. */
  mounts: Mount[];
}

/** The one that is named, or else the first on PATH. */
export function locateChromium(named: string | undefined, env: NodeJS.ProcessEnv): string | undefined {
  const paths = named
    ? [named]
    : NAMES.flatMap((name) => which.sync(name, { all: true, nothrow: true, path: env.PATH }) ?? []);
  const real = paths.filter((path) => existsSync(path)).map((path) => realpathSync(path));
  // A snap needs the host's snapd, which no sandbox reaches.
  return real.find(
    (path) => !path.endsWith('/snap') && !(path.endsWith('/chromium-browser') && existsSync('/snap/bin/chromium')),
  );
}

/** Throws a `ProductFault` if there is none. */
export function findChromium(named: string | undefined, env: NodeJS.ProcessEnv): Chromium {
  const found = locateChromium(named, env);
  if (!found) {
    const cause = named ? `The browser ${named} is missing.` : 'The browser is missing: Chromium is not on PATH.';
    throw new ProductFault(`${cause} ${REMEDY}`);
  }
  // A distribution's launcher only adds settings from /etc, which the sandbox does not have.
  const programs = ['chromium/chromium', 'chromium-browser/chromium-browser'].flatMap((file) =>
    ['lib', 'lib64'].map((lib) => join(dirname(found), '..', lib, file)),
  );
  const program = programs.find((path) => existsSync(path)) ?? found;
  return { program, mounts: program.startsWith('/usr/') ? [] : [readOnly(installationOf(program))] };
}

/** A folder that holds other things too, such as ~/bin, stays out of the sandbox. */
function installationOf(program: string): string {
  const folder = dirname(program);
  return ['resources.pak', 'usr/lib/chromium'].some((part) => existsSync(join(folder, part))) ? folder : program;
}
