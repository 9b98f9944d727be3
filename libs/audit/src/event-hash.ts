import canonicalize from 'canonicalize';
import { hash } from 'node:crypto';

export const sha256 = (text: string): string => hash('sha256', text);

/** The hash that an event must carry: over all its other fields, as canonical JSON. */
export function hashOf(event: object): string | undefined {
  try {
    return sha256(String(canonicalize({ ...event, hash: undefined })));
  } catch {
    // Andon writes nothing that canonical JSON cannot hold.
    return undefined;
  }
}
