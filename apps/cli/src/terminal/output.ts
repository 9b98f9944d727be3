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
export async function write(chunk: string | Uint8Array): Promise<void> {
  if (!process.stdout.write(chunk)) await once(process.stdout, 'drain');
}

/** For bytes that others wrote. A file or a pipe gets them as they are, and a terminal nothing that it would obey. */
export function byteWriter(): (chunk: Buffer) => Promise<void> {
  const decoder = isTerminal(process.stdout) ? new TextDecoder() : undefined;
  return (chunk) => write(decoder ? inert(decoder.decode(chunk, { stream: true })) : chunk);
}

/** Progress and remarks, which stay out of the result. */
export function note(text: string): void {
  const clearStatusLine = isTerminal(process.stderr) ? '\r\x1b[K' : '';
  process.stderr.write(`${clearStatusLine}${inert(text)}\n`);
}
