import { existsSync, mkdirSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { filesBelow, readJson } from '../bootstrap/checkout.js';

const retiredChunkLifeMs = 24 * 60 * 60 * 1000;

function writeWhole(file, contents) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(`${file}.new`, contents);
  renameSync(`${file}.new`, file);
}

/**
 * Replaces `dist/` under running processes. They load chunks late, so a chunk stays for a day after the build that
 * retired it, unless `clean` is set.
 */
export function publish(dist, outputFiles, { clean }) {
  const now = new Date();
  const listFile = join(dist, '.current');
  for (const name of existsSync(listFile) ? readJson(listFile) : []) {
    if (existsSync(join(dist, name))) utimesSync(join(dist, name), now, now);
  }

  const isMain = (file) => Number(file.path === join(dist, 'main.js'));
  for (const file of outputFiles.toSorted((a, b) => isMain(a) - isMain(b))) writeWhole(file.path, file.contents);
  const current = outputFiles.map((file) => relative(dist, file.path));
  writeWhole(listFile, JSON.stringify(current));

  for (const name of filesBelow(join(dist, 'chunks'), 'chunks').filter((chunk) => !current.includes(chunk))) {
    if (clean || now - statSync(join(dist, name)).mtimeMs > retiredChunkLifeMs) rmSync(join(dist, name));
  }
}
