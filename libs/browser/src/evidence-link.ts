import { matchesSecret } from '@andon/egress/local-server';
import { createHmac } from 'node:crypto';

/** The credential that delivery signs links with, and the API checks them with. */
export const EVIDENCE_KEY = 'ANDON_EVIDENCE_KEY';

export interface EvidenceLink {
  runId: string;
  artifact: string;
  /** In seconds since 1970. */
  expires: number;
}

function signatureOf(key: string, { runId, artifact, expires }: EvidenceLink): string {
  return createHmac('sha256', key)
    .update(JSON.stringify(['evidence', runId, artifact, expires]))
    .digest('hex');
}

export function signedPath(key: string, link: EvidenceLink): string {
  return `/api/evidence/${link.runId}/${link.artifact}?expires=${link.expires}&signature=${signatureOf(key, link)}`;
}

/** Without a key anyone could sign, so nothing is valid. */
export function checkLink(
  key: string | undefined,
  link: EvidenceLink & { signature: string },
  nowMs: number,
): 'valid' | 'expired' | 'altered' {
  if (!key || !matchesSecret(link.signature, signatureOf(key, link))) return 'altered';
  return nowMs < link.expires * 1000 ? 'valid' : 'expired';
}
