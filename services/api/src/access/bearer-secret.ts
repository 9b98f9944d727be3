import { hash, randomBytes, timingSafeEqual } from 'node:crypto';

/** Of a token, a session or a link. It cannot be guessed, so a plain digest is safe to store. */
export const randomSecret = (): string => randomBytes(32).toString('hex');

export const digestOf = (text: string): string => hash('sha256', text);

export const sameSecret = (given: string, expected: string): boolean =>
  given !== '' && timingSafeEqual(Buffer.from(digestOf(given)), Buffer.from(digestOf(expected)));
