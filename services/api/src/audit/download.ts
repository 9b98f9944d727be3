import type { Response } from 'express';
import { pipeline } from 'node:stream/promises';

const TYPES = { jsonl: 'application/x-ndjson; charset=utf-8', csv: 'text/csv; charset=utf-8' };

/** Reads on only as fast as the client does. */
export async function sendFile(
  response: Response,
  name: string,
  format: keyof typeof TYPES,
  content: AsyncIterable<string>,
): Promise<void> {
  await pipeline(content, response.attachment(`${name}.${format}`).type(TYPES[format])).catch(
    (error: NodeJS.ErrnoException) => {
      // A client that has seen enough is no fault.
      if (error.code !== 'ERR_STREAM_PREMATURE_CLOSE') throw error;
    },
  );
}
