import { readSigningKey, type SigningKey } from '@andon/audit';
import { homeOf, replaceFile } from '@andon/home';
import { generateKeyPairSync } from 'node:crypto';
import { existsSync } from 'node:fs';
import { link, mkdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';

export const SIGNING_KEY = Symbol('signing key');

export const auditFile = (env: NodeJS.ProcessEnv, name: string): string => join(homeOf(env).root, 'audit', name);

export async function writeAuditFile(file: string, content: string, publish?: typeof link): Promise<void> {
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  await replaceFile(file, content, 0o600, publish);
}

async function createKeyFile(file: string): Promise<void> {
  const pem = generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' });
  // A link never replaces a file, so replicas that start at once on one home agree on the first key.
  await writeAuditFile(file, String(pem), link).catch((error: NodeJS.ErrnoException) => {
    if (existsSync(file)) return;
    throw new Error(`Andon cannot keep its signing key in ${file} (${error.code}). Set ANDON_AUDIT_KEY.`);
  });
}

/** From ANDON_AUDIT_KEY, or else from the home, where the first start makes one. Never from the database. */
export async function loadSigningKey(env: NodeJS.ProcessEnv): Promise<SigningKey> {
  const file = auditFile(env, 'signing-key.pem');
  if (!env.ANDON_AUDIT_KEY && !existsSync(file)) await createKeyFile(file);
  const key = readSigningKey(env.ANDON_AUDIT_KEY || (await readFile(file, 'utf8')));
  if (key) return key;
  throw new Error(
    env.ANDON_AUDIT_KEY
      ? 'ANDON_AUDIT_KEY is no Ed25519 private key. Give a PEM, or what `openssl rand -base64 32` prints.'
      : `${file} is no Ed25519 private key. Put back your copy of it, or remove it to have a new one made.`,
  );
}
