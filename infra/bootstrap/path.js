import { existsSync, readdirSync } from 'node:fs';
import { homedir, userInfo } from 'node:os';
import { delimiter, join } from 'node:path';

const debianPostgres = '/usr/lib/postgresql';

/** Where programs are unpacked. It lies outside ANDON_HOME, so that all of a user's homes share one copy. */
export function programsFolder(userHome = homedir()) {
  return join(userHome, '.local', 'lib', 'andon');
}

function accountHome() {
  try {
    return userInfo().homedir;
  } catch {
    return homedir(); // A container's user may have no account.
  }
}

function debianFolders() {
  const majors = existsSync(debianPostgres) ? readdirSync(debianPostgres) : [];
  return [...majors.map((major) => join(debianPostgres, major, 'bin')), '/usr/sbin'];
}

/**
 * Appends the folders that hold servers: Debian's, which are on no ordinary user's PATH, and those that Andon
 * unpacked. The account's home is searched as well, because a job may run with a HOME of its own.
 */
export function extendPath(env) {
  const unpacked = [homedir(), accountHome()].map((userHome) => join(programsFolder(userHome), 'bin'));
  const current = (env.PATH || '/usr/local/bin:/usr/bin:/bin').split(delimiter);
  env.PATH = [...new Set([...current, ...debianFolders(), ...unpacked])].join(delimiter);
}
