import { ToolFailure } from './failure';

// One character to a byte, so that bytes of any encoding pass through unchanged.
const bytesOf = (text: string): string => Buffer.from(text).toString('latin1');
const withLineFeeds = (text: string): string => text.replaceAll('\r\n', '\n');

/** Replaces the one place where `oldText` stands. CRLF and LF match each other, and new lines end as the file's do. */
export function replaceOnce(file: Buffer, oldText: string, newText: string): { content: Buffer; line: number } {
  const original = file.toString('latin1');
  const text = withLineFeeds(original);
  const [before, after] = [bytesOf(withLineFeeds(oldText)), bytesOf(withLineFeeds(newText))];
  if (before === after) throw new ToolFailure('oldText and newText are the same, so nothing would change.');

  const lineAt = (index: number): number => text.slice(0, index).split('\n').length;
  const index = text.indexOf(before);
  if (index === -1) throw new ToolFailure(noMatch(oldText));
  const second = text.indexOf(before, index + 1);
  if (second !== -1) {
    throw new ToolFailure(
      `oldText matches more than once, first at lines ${lineAt(index)} and ${lineAt(second)}. ` +
        'Add neighbouring lines until it matches once.',
    );
  }

  // What both texts share at their ends keeps its own bytes, which matters where line endings are mixed.
  const shortest = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shortest && before[head] === after[head]) head += 1;
  while (head + tail < shortest && before.at(-1 - tail) === after.at(-1 - tail)) tail += 1;

  const [start, end] = [indexIn(original, index + head), indexIn(original, index + before.length - tail)];
  const inserted = after.slice(head, after.length - tail).replaceAll('\n', lineEndingAt(original, start));
  const content = Buffer.from(original.slice(0, start) + inserted + original.slice(end), 'latin1');
  return { content, line: lineAt(index + head) };
}

/** Turns an index into the text with line feeds alone back into one into the original. */
function indexIn(original: string, index: number): number {
  let position = 0;
  for (let passed = 0; passed < index; passed += 1) position += original.startsWith('\r\n', position) ? 2 : 1;
  return position;
}

function lineEndingAt(text: string, index: number): string {
  const next = text.indexOf('\n', index);
  return text[(next === -1 ? text.lastIndexOf('\n') : next) - 1] === '\r' ? '\r\n' : '\n';
}

const noMatch = (oldText: string): string =>
  oldText.includes('\uFFFD')
    ? 'oldText was not found. The character \uFFFD stands for bytes that are not UTF-8, so match text beside it.'
    : 'oldText was not found. Read the file again and copy the text exactly, with its indentation and no line numbers.';
