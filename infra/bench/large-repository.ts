import { commitFiles, git } from '@andon/testing';
import { FILES } from '../fleet/one-line-change';
import { hashOf } from '../fleet/sample-run';

const FILES_PER_FOLDER = 50;
const FUNCTIONS_PER_FILE = 20;

/** About 2 kB that compress as source does, and are the same on every machine. */
function source(file: number): string {
  return Array.from({ length: FUNCTIONS_PER_FILE }, (_, line) => {
    const word = hashOf(`${file}/${line}`);
    return `export function f${word.slice(0, 12)}(value) {\n  return value * 0x${word.slice(12, 18)} + '${word.slice(18, 40)}'.length;\n}\n`;
  }).join('\n');
}

/** Packed, as a real repository is. Loose objects would slow the clone, and so flatter the ratio. */
export function createLargeRepository(folder: string, fileCount: number): string {
  const files = { ...FILES };
  for (let file = Object.keys(FILES).length; file < fileCount; file += 1)
    files[`src/part-${Math.floor(file / FILES_PER_FOLDER)}/module-${file}.js`] = source(file);
  git('.', 'init', '--initial-branch=main', folder);
  commitFiles(folder, files);
  git(folder, 'repack', '-a', '-d');
  return folder;
}
