import { Refusal } from '@andon/home';
import { purgeViewSchema, runArtifactSchema } from '@andon/protocol';
import { hashSchema } from '@andon/run';
import { z } from 'zod';
import { connect } from '../connect';
import type { JsonOption } from '../commands/define';
import { findRun } from '../runs/find-run';
import { colors, print, printJson } from '../terminal/output';
import { table } from '../terminal/table';
import { oneLine } from '../terminal/text';

export async function list(name: string, { json }: JsonOption): Promise<void> {
  const { connection, run } = await findRun(name);
  const artifacts = await connection.api.get(z.array(runArtifactSchema), `runs/${run.id}/artifacts`, {});
  if (json) return printJson({ id: run.id, artifacts });
  const rows = artifacts.map(({ hash, kind, node, sizeBytes, purgedAt }) =>
    [hash, kind, node ?? '', purgedAt ? 'purged' : String(sizeBytes)].map(oneLine),
  );
  print(...table([['HASH', 'KIND', 'STEP', 'BYTES'].map((heading) => colors.dim(heading)), ...rows]));
}

export async function purge(hash: string, { reason, json }: JsonOption & { reason: string }): Promise<void> {
  if (!hashSchema.safeParse(hash).success) {
    throw new Refusal('bad_usage', 'Give the whole hash, as `andon audit artifacts RUN` prints it.');
  }
  const purged = await (await connect()).api.send(purgeViewSchema, 'POST', `artifacts/${hash}/purge`, { reason });
  if (json) return printJson(purged);
  print(
    purged.alreadyPurged ? `${hash} was purged at ${oneLine(purged.purgedAt)}.` : `Purged ${hash}.`,
    purged.sharedChunks > 0
      ? `${purged.sharedChunks} of its parts stay, because another artifact holds the same bytes.`
      : 'Backups, and other artifacts that quote it, are not changed.',
  );
}
