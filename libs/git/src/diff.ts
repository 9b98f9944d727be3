import { isUtf8 } from 'node:buffer';
import type { Diff, DiffFile } from './diff-file';
import { decodedPatch, type Objects } from './decoded-patch';
import { NUL_SIGN } from './encoding';
import type { Git } from './git';
import { LINK_MODE } from './tree';

const STATUS: Record<string, DiffFile['status']> = { A: 'added', D: 'deleted', R: 'renamed' };
const DIFF_TREE = ['-c', 'core.quotePath=false', 'diff-tree', '-r', '-M', '--no-ext-diff', '--no-textconv'];

interface Entry extends Objects {
  file: DiffFile;
}

/** `git` must have no work tree and no index, so that no attribute applies. */
export function readDiff(git: Git, from: string, to: string): Promise<Diff> {
  return readSelection(git, [from, to]);
}

/** `selection` is what `git diff-tree` takes after its options. */
export async function readSelection(git: Git, selection: readonly string[]): Promise<Diff> {
  // One character to a byte, until it is known which parts are UTF-8.
  const output = await git.bytes([...DIFF_TREE, '-z', '--raw', '--numstat', '--patch', ...selection]);
  const { entries, patch } = parse(output.toString('latin1'));
  const sections = patch.split(/(?<=\n)(?=diff --git )/);
  const files: DiffFile[] = [];
  let next = 0;
  for (const { file, before, after } of entries) {
    // A file that became a link has two sections under one heading.
    const first = next;
    while (next < sections.length && headingOf(sections[next]) === headingOf(sections[first])) next++;
    const bytes = Buffer.from(sections.slice(first, next).join(''), 'latin1');
    file.patch = bytes.toString();
    if (file.mode === LINK_MODE && after) file.linkTarget = (await git.bytes(['cat-file', 'blob', after])).toString();
    if (before === after) file.binary = false;
    else if (file.binary || !isUtf8(bytes)) Object.assign(file, await decodedPatch(git, file, { before, after }));
    files.push({ ...file, patch: file.patch.replaceAll('\0', NUL_SIGN) });
  }
  return { text: files.map((file) => file.patch).join(''), files };
}

/** The output holds a record for each file, then the counts for each, then an empty field and the patch. */
function parse(output: string): { entries: Entry[]; patch: string } {
  let position = 0;
  const next = (): string =>
    Buffer.from(output.slice(position, (position = output.indexOf('\0', position) + 1) - 1), 'latin1').toString();
  const entries: Entry[] = [];
  while (output[position] === ':') {
    const [oldMode = '', newMode = '', before, after, letters = ''] = next().slice(1).split(' ');
    const status = STATUS[letters.charAt(0)] ?? 'modified';
    const paths = status === 'renamed' ? { previousPath: next(), path: next() } : { path: next() };
    const mode = status === 'deleted' ? oldMode : newMode;
    const modes = status !== 'added' && oldMode !== mode ? { mode, previousMode: oldMode } : { mode };
    entries.push({
      file: { ...paths, ...modes, status, added: 0, removed: 0, binary: false, patch: '' },
      before: status === 'added' ? undefined : before,
      after: status === 'deleted' ? undefined : after,
    });
  }
  for (const { file } of entries) {
    const [added, removed] = next().split('\t');
    for (let names = file.status === 'renamed' ? 2 : 0; names > 0; names--) next();
    if (added === '-') file.binary = true;
    else Object.assign(file, { added: Number(added), removed: Number(removed) });
  }
  return { entries, patch: entries.length > 0 ? output.slice(position + 1) : '' };
}

const headingOf = (section = ''): string => section.slice(0, section.indexOf('\n'));
