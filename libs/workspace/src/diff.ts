import type { Diff, DiffFile } from './contract';
import type { Git } from './git';
import { LINK_MODE } from './tree';

const STATUS: Record<string, DiffFile['status']> = { A: 'added', D: 'deleted', R: 'renamed' };
const SOURCE = /\.([cm]?[jt]sx?|py|go|rs|java|kt|rb|php|c|cc|cpp|h|cs|sh|pl|sql|html|css|vue|json|ya?ml|toml|xml)$/i;
const SAMPLE_BYTES = 64 * 1024;

interface Entry {
  file: DiffFile;
  /** The file's blob after the change, or before it if it was deleted. */
  object: string;
  unchanged: boolean;
}

/**
 * `git` must have no work tree and no index, so that no attribute applies. Git still calls a file binary for one
 * NUL byte, which a program can carry in a comment, so those files are looked at again.
 */
export async function readDiff(git: Git, from: string, to: string): Promise<Diff> {
  const diffTree = ['-c', 'core.quotePath=false', 'diff-tree', '-r', '-M', '--no-ext-diff', '--no-textconv'];
  const { entries, patch } = parse(await git.text([...diffTree, '-z', '--raw', '--numstat', '--patch', from, to]));
  // A file that became a link has two sections under one heading.
  const sections = patch.split(/(?<=\n)(?=diff --git )/);
  for (const { file } of entries) {
    const heading = headingOf(sections[0]);
    while (sections.length > 0 && headingOf(sections[0]) === heading) file.patch += sections.shift();
  }
  for (const { file, object, unchanged } of entries) {
    if (file.mode === LINK_MODE && file.status !== 'deleted') {
      file.linkTarget = (await git.bytes(['cat-file', 'blob', object])).toString();
    }
    if (!file.binary || unchanged || !(SOURCE.test(file.path) || (await looksLikeText(git, object)))) continue;
    const paths = [file.previousPath ?? file.path, file.path].map((path) => `:(literal)${path}`);
    const shown = await git.text([...diffTree, '--text', '--patch', from, to, '--', ...paths]);
    if (!shown) continue;
    const lines = shown.slice(shown.indexOf('\n@@')).split('\n');
    file.binary = false;
    file.added = lines.filter((line) => line.startsWith('+')).length;
    file.removed = lines.filter((line) => line.startsWith('-')).length;
    file.patch = `${shown}
`;
  }
  const files = entries.map(({ file }) => ({ ...file, patch: file.patch.replaceAll('\0', '␀') }));
  return { text: files.map((file) => file.patch).join(''), files };
}

/** The output holds a record for each file, then the counts for each, then an empty field and the patch. */
function parse(output: string): { entries: Entry[]; patch: string } {
  let position = 0;
  const next = (): string => output.slice(position, (position = output.indexOf('\0', position) + 1) - 1);
  const entries: Entry[] = [];
  while (output[position] === ':') {
    const [oldMode = '', newMode = '', oldObject = '', newObject = '', letters = ''] = next().slice(1).split(' ');
    const status = STATUS[letters.charAt(0)] ?? 'modified';
    const paths = status === 'renamed' ? { previousPath: next(), path: next() } : { path: next() };
    const [mode, object] = status === 'deleted' ? [oldMode, oldObject] : [newMode, newObject];
    const file = { ...paths, status, added: 0, removed: 0, binary: false, mode, patch: '' };
    entries.push({ file, object, unchanged: oldObject === newObject });
  }
  for (const { file } of entries) {
    const [added, removed] = next().split('\t');
    for (let names = file.status === 'renamed' ? 2 : 0; names > 0; names--) next();
    if (added === '-') file.binary = true;
    else Object.assign(file, { added: Number(added), removed: Number(removed) });
  }
  return { entries, patch: entries.length > 0 ? `${output.slice(position + 1)}\n` : '' };
}

async function looksLikeText(git: Git, object: string): Promise<boolean> {
  for await (const chunk of git.stream(['cat-file', 'blob', object])) {
    const sample = chunk.toString('utf8', 0, SAMPLE_BYTES);
    const unreadable = sample.match(/\uFFFD|[^\P{Cc}\s]/gu)?.length ?? 0;
    return sample.startsWith('#!') || unreadable < sample.length / 10;
  }
  return true;
}

const headingOf = (section = ''): string => section.slice(0, section.indexOf('\n'));
