import { parseJson } from '@andon/audit';
import { EXIT } from '@andon/home';
import { z } from 'zod';
import { connect } from '../connect';
import { note } from '../terminal/output';
import { download, printBytes } from './download';

/** Room for the last line, which is a signed end or a refusal. */
const TAIL_BYTES = 8192;
const lastLineSchema = z.union([z.object({ refusal: z.string() }), z.object({ end: z.object({}) })]);

export async function printExport(): Promise<void> {
  const { api } = await connect();
  let tail = Buffer.alloc(0);
  async function* watched(): AsyncIterable<Buffer> {
    for await (const chunk of download(api, 'audit/export')) {
      tail = Buffer.concat([tail, chunk.subarray(-TAIL_BYTES)]).subarray(-TAIL_BYTES);
      yield chunk;
    }
  }
  await printBytes(watched());

  const { data: last } = lastLineSchema.safeParse(parseJson(tail.toString().trimEnd().split('\n').at(-1) ?? ''));
  if (last && 'end' in last) return;
  note(last ? `This export will not verify. ${last.refusal}` : 'The export has no signed end. Run it again.');
  process.exitCode = EXIT.failed;
}
