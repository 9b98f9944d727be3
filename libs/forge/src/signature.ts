import { createHmac, timingSafeEqual } from 'node:crypto';

/** A request to a webhook's address. */
export interface Delivery {
  body: Uint8Array;
  header(this: void, name: string): string | undefined;
}

/** Whether `signature` is the hex HMAC-SHA-256 of the bytes. Without a secret nothing is. */
export function isSigned(secret: string | undefined, bytes: Uint8Array, signature: string | undefined): boolean {
  if (!secret?.trim() || !signature || !/^[0-9a-f]{64}$/.test(signature)) return false;
  return timingSafeEqual(createHmac('sha256', secret.trim()).update(bytes).digest(), Buffer.from(signature, 'hex'));
}
