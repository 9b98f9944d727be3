import { envelopeSchema } from '@andon/audit';
import { EXIT } from '@andon/home';
import { auditKeySchema, auditStatusSchema, type AuditStatus } from '@andon/protocol';
import { z } from 'zod';
import { connect } from '../connect';
import type { JsonOption } from '../commands/define';
import { print, printJson } from '../terminal/output';
import { inert, inertJson, oneLine } from '../terminal/text';
import { PATIENCE_MS } from './download';

export async function printKey({ json }: JsonOption): Promise<void> {
  const key = await (await connect()).api.get(auditKeySchema, 'audit/key', {});
  if (json) printJson(key);
  else print(inert(key.publicKey).trimEnd());
}

export async function printCheckpoint(): Promise<void> {
  const { api } = await connect();
  print(inertJson(await api.get(z.object({ checkpoint: envelopeSchema }), 'audit/checkpoint', {})));
}

function report(status: AuditStatus, { json }: JsonOption): void {
  const { signedEvents, signedAt, epoch, keyId, contradiction } = status;
  if (contradiction) process.exitCode = EXIT.failed;
  if (json) return printJson(status);
  const signed = `${signedEvents} events are signed, the last at ${signedAt}, in epoch ${epoch}, with the key ${keyId.slice(0, 12)}.`;
  print(oneLine(contradiction ?? (signedAt ? signed : 'The log is empty, so nothing is signed yet.')));
}

export async function printStatus(options: JsonOption): Promise<void> {
  report(await (await connect()).api.get(auditStatusSchema, 'audit/status', {}), options);
}

export async function restart({ reason, ...options }: JsonOption & { reason: string }): Promise<void> {
  const { api } = await connect();
  report(await api.send(auditStatusSchema, 'POST', 'audit/restart', { reason }, PATIENCE_MS), options);
}
