import type { Api } from '@andon/client';
import { Refusal } from '@andon/home';

export const isPurged = (error: unknown): error is Refusal => error instanceof Refusal && error.code === 'purged';

/** An artifact for a person to read. Purged content gives a notice. */
export async function* readOrNotice(api: Pick<Api, 'read'>, hash: string): AsyncIterable<Uint8Array> {
  try {
    yield* api.read(hash);
  } catch (error) {
    if (!isPurged(error)) throw error;
    yield Buffer.from(`[${error.message}]\n`);
  }
}
