const TRAILER = /^[\w-]+-(by|id|on|to|url): /i;
const QUOTED_CODE = /^```[^]*?(^```.*$|(?![^]))|^diff --git [^]*/gm;
const POINTER = /https?:\/\/\S+|\b(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,64}\b/g;
/** Shorter lines, such as `return nil`, give nothing away and turn up in prose. */
const SHORTEST_TELLING_LINE = 12;

/** A commit's message without what quotes the fix or leads to it. Its prose may still describe the fix. */
export function ticketOf(message: string, addedLines: readonly string[]): string {
  const telling = addedLines.map((line) => line.trim()).filter((line) => line.length >= SHORTEST_TELLING_LINE);
  return message
    .replaceAll('\r\n', '\n')
    .replace(QUOTED_CODE, '')
    .split('\n')
    .filter((line) => !TRAILER.test(line) && !telling.some((added) => line.includes(added)))
    .map((line) => line.replace(POINTER, '').trimEnd())
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
}
