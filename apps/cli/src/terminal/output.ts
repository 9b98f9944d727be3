import { once } from 'node:events';
import picocolors from 'picocolors';
import { inert, inertJson } from './text';

export type Colors = ReturnType<typeof picocolors.createColors>;

export const isTerminal = (stream: NodeJS.WriteStream): boolean => stream.isTTY === true && process.env.TERM !== 'dumb';

export const colorsOf = (stream: NodeJS.WriteStream): Colors =>
  picocolors.createColors(isTerminal(stream) && !process.env.NO_COLOR);

export const colors: Colors = colorsOf(process.stdout);

/** Lines of the result. The caller has made others' text inert, since the lines may carry colours. */
export function print(...lines: string[]): void {
  process.stdout.write(`${lines.join('\n')}\n`);
}

export function printJson(value: unknown): void {
  print(inertJson(value, 2));
}

/** For long results: waits for a slow reader. */
export async function pour(chunk: string | Uint8Array): Promise<void> {
  if (!process.stdout.write(chunk)) await once(process.stdout, 'drain');
}

/** Progress and remarks, which stay out of the result. */
export function note(text: string): void {
  const clearStatusLine = isTerminal(process.stderr) ? '\r\x1b[K' : '';
  process.stderr.write(`${clearStatusLine}${inert(text)}\n`);
}
