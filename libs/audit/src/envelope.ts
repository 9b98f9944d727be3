import { sign, verify } from 'node:crypto';
import { z } from 'zod';
import type { PublicKey, SigningKey } from './keys';

/** A DSSE envelope. The type is signed too, so one kind of document cannot pass for another. */
export const envelopeSchema = z.object({
  payloadType: z.string(),
  payload: z.string(),
  signatures: z.array(z.object({ keyid: z.string().optional(), sig: z.string() })).max(16),
});
export type Envelope = z.infer<typeof envelopeSchema>;

export interface PayloadKind<Content> {
  payloadType: string;
  schema: z.ZodType<Content>;
}

/** `problem` completes a sentence that starts with the document's name. */
export type Opened<Content> = { content: Content } | { problem: string };

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

const preAuthenticated = (type: string, payload: Buffer): Buffer =>
  Buffer.concat([Buffer.from(`DSSEv1 ${Buffer.byteLength(type)} ${type} ${payload.length} `), payload]);

export function seal<Content>({ payloadType }: PayloadKind<Content>, content: Content, key: SigningKey): Envelope {
  const payload = Buffer.from(JSON.stringify(content));
  const sig = sign(null, preAuthenticated(payloadType, payload), key.object).toString('base64');
  return { payloadType, payload: payload.toString('base64'), signatures: [{ keyid: key.public.id, sig }] };
}

export function unseal<Content>(kind: PayloadKind<Content>, given: unknown, key: PublicKey): Opened<Content> {
  const { data: envelope } = envelopeSchema.safeParse(given);
  if (envelope?.payloadType !== kind.payloadType) return { problem: `is no DSSE envelope of ${kind.payloadType}` };

  const payload = Buffer.from(envelope.payload, 'base64');
  const signed = preAuthenticated(kind.payloadType, payload);
  if (!envelope.signatures.some(({ sig }) => verify(null, signed, key.object, Buffer.from(sig, 'base64')))) {
    const other = envelope.signatures[0]?.keyid ?? key.id;
    if (other === key.id) return { problem: 'does not match its signature' };
    return { problem: `was signed with the key ${other.slice(0, 12)}, not with ${key.id.slice(0, 12)}` };
  }
  const { data: content } = kind.schema.safeParse(parseJson(payload.toString()));
  return content === undefined ? { problem: 'needs a newer Andon' } : { content };
}
