import { colors, write } from './output';
import { inert } from './text';

function coloured(line: string, inHeader: boolean): string {
  if (inHeader) return colors.bold(line);
  if (line.startsWith('@@')) return colors.cyan(line);
  if (line.startsWith('+')) return colors.green(line);
  return line.startsWith('-') ? colors.red(line) : line;
}

/** A terminal gets inert, coloured text. A file or a pipe gets the patch as it is, so that it applies. */
export function printPatch(patch: string): Promise<void> {
  if (!process.stdout.isTTY) return write(patch);
  let inHeader = true;
  const lines = inert(patch)
    .replace(/\n$/, '')
    .split('\n')
    .map((line) => {
      inHeader = line.startsWith('diff --git ') || (inHeader && !line.startsWith('@@'));
      return `${coloured(line, inHeader)}\n`;
    });
  return write(lines.join(''));
}
