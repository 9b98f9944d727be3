import { hash } from 'node:crypto';

/** Enough to recognise a secret in a text, and not enough to use it. */
export interface Fingerprint {
  length: number;
  /** A rolling hash, which picks the places that are worth a digest. */
  sum: number;
  digest: string;
}

const BASE = 0x01000193;

const roll = (sum: number, code: number): number => (Math.imul(sum, BASE) + code) | 0;
const digestOf = (text: string): string => hash('sha256', text);

export function fingerprintOf(secret: string): Fingerprint {
  let sum = 0;
  for (let at = 0; at < secret.length; at++) sum = roll(sum, secret.charCodeAt(at));
  return { length: secret.length, sum, digest: digestOf(secret) };
}

/** The secret with this fingerprint, if the text holds it. One pass, after Rabin and Karp. */
export function findByFingerprint(text: string, { length, sum, digest }: Fingerprint): string | undefined {
  let weightOfOldest = 1;
  for (let step = 0; step < length; step++) weightOfOldest = roll(weightOfOldest, 0);

  let window = 0;
  for (let end = 1; end <= text.length; end++) {
    window = roll(window, text.charCodeAt(end - 1));
    if (end > length) window = (window - Math.imul(weightOfOldest, text.charCodeAt(end - 1 - length))) | 0;
    if (window !== sum || end < length) continue;
    const candidate = text.slice(end - length, end);
    if (digestOf(candidate) === digest) return candidate;
  }
  return undefined;
}
