import type { Api } from '@andon/client';
import { EXIT, messageOf, Refusal } from '@andon/home';
import { isTerminal, pour } from '../terminal/output';
import { inert } from '../terminal/text';

/** The server may first have a large backlog to sign, or a whole log to search. */
export const PATIENCE_MS = 15 * 60_000;

export async function* download(api: Api, path: string): AsyncIterable<Buffer> {
  const response = await api.call('GET', path, { silenceMs: PATIENCE_MS });
  try {
    yield* response;
  } catch (error) {
    throw new Refusal('cut_short', `The download broke off (${messageOf(error)}). Run it again.`, EXIT.failed);
  }
}

/** A file or a pipe gets the exact bytes, and a terminal nothing that it would obey. */
export async function printBytes(bytes: AsyncIterable<Buffer>): Promise<void> {
  const decoder = isTerminal(process.stdout) ? new TextDecoder() : undefined;
  for await (const chunk of bytes) await pour(decoder ? inert(decoder.decode(chunk, { stream: true })) : chunk);
}
