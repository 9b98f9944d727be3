import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export const TARGET = 'src/part-0/module-0.js';

const FILES_PER_FOLDER = 50;
const FUNCTIONS_PER_FILE = 20;

export function git(folder, ...args) {
  const settings = ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.com', '-c', 'gc.auto=0'];
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' };
  execFileSync('git', [...settings, ...args], { cwd: folder, env, stdio: ['ignore', 'ignore', 'inherit'] });
}

/** About 2 kB that compress as source does, and are the same on every machine. */
function source(file) {
  return Array.from({ length: FUNCTIONS_PER_FILE }, (_, line) => {
    const word = createHash('sha256').update(`${file}/${line}`).digest('hex');
    return `export function f${word.slice(0, 12)}(value) {\n  return value * 0x${word.slice(12, 18)} + '${word.slice(18, 40)}'.length;\n}\n`;
  }).join('\n');
}

/** Packed, as a real repository is. Loose objects would slow the clone, and so flatter the ratio. */
export function createLargeRepository(folder, fileCount) {
  for (let file = 0; file < fileCount - 1; file += 1) {
    const path = join(folder, `src/part-${Math.floor(file / FILES_PER_FOLDER)}/module-${file}.js`);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, source(file));
  }
  writeFileSync(join(folder, 'andon.yaml'), `setup: []\nverify: [test -s ${TARGET}]\n`);
  git(folder, 'init', '--quiet', '--initial-branch=main');
  git(folder, 'add', '--all');
  git(folder, 'commit', '--quiet', '--message=Start');
  git(folder, 'repack', '-a', '-d', '-q');
}
