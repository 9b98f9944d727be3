/** The keys under which the dumps were signed and sealed. They protect nothing else. */
export const KEYS = {
  ANDON_AUDIT_KEY: Buffer.alloc(32, 7).toString('base64'),
  ANDON_CREDENTIALS_KEY: 'the key of the recorded databases',
};
