import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const checkout = fileURLToPath(new URL('../..', import.meta.url));

export function readJson(file) {
  return JSON.parse(readFileSync(file, 'utf8'));
}

/** The workspaces' folders, relative to `root`. */
export function projectFolders(root) {
  return readJson(join(root, 'package.json'))
    .workspaces.map((pattern) => pattern.replace('/*', ''))
    .filter((group) => existsSync(join(root, group)))
    .flatMap((group) => readdirSync(join(root, group)).map((name) => join(group, name)))
    .filter((folder) => existsSync(join(root, folder, 'package.json')));
}

/** @returns {string[]} Every file below `folder`, relative to it and sorted. */
export function filesBelow(folder, prefix = '') {
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { withFileTypes: true })
    .flatMap((entry) => {
      const path = join(prefix, entry.name);
      return entry.isDirectory() ? filesBelow(join(folder, entry.name), path) : [path];
    })
    .sort();
}
