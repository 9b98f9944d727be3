import type { ReportFile } from './runner';

const LINE_CHARACTERS = 2 ** 16;

/** Calls `take` with each line, without its ending. The rest of a very long line is dropped. */
export async function eachLine(file: ReportFile, take: (line: string) => void): Promise<void> {
  let open = '';
  for await (const chunk of file.chunks()) {
    const parts = chunk.split('\n');
    for (const [index, part] of parts.entries()) {
      open += part.slice(0, LINE_CHARACTERS - open.length);
      if (index === parts.length - 1) break;
      take(open.endsWith('\r') ? open.slice(0, -1) : open);
      open = '';
    }
  }
  if (open) take(open);
}
