import { createPrivateKey, createPublicKey, hash, type KeyObject } from 'node:crypto';

export interface PublicKey {
  /** The SHA-256 of the key in DER. */
  id: string;
  pem: string;
  object: KeyObject;
}

export interface SigningKey {
  public: PublicKey;
  object: KeyObject;
}

/** What PKCS #8 puts before the 32 bytes of an Ed25519 key. */
const SEED_PREFIX = Buffer.from('302e020100300506032b657004220420', 'hex');

/** By its label and digits alone, because editors, YAML and CI settings all change a PEM's spacing. */
function derOf(text: string, label: string): Buffer | undefined {
  const digits = text.split(`-----BEGIN ${label}-----`)[1]?.split('-----END')[0];
  return digits === undefined ? undefined : Buffer.from(digits, 'base64');
}

function ed25519(create: () => KeyObject): KeyObject | undefined {
  try {
    const object = create();
    return object.asymmetricKeyType === 'ed25519' ? object : undefined;
  } catch {
    return undefined;
  }
}

const described = (object: KeyObject): PublicKey => ({
  id: hash('sha256', object.export({ type: 'spki', format: 'der' })),
  pem: String(object.export({ type: 'spki', format: 'pem' })),
  object,
});

export function readPublicKey(text: string): PublicKey | undefined {
  const key = derOf(text, 'PUBLIC KEY');
  const object = key && ed25519(() => createPublicKey({ key, format: 'der', type: 'spki' }));
  return object && described(object);
}

/** Takes a PEM, or 32 bytes in base64. */
export function readSigningKey(text: string): SigningKey | undefined {
  const key = /^[\w+/-]{43}=?$/.test(text.trim())
    ? Buffer.concat([SEED_PREFIX, Buffer.from(text.trim(), 'base64')])
    : derOf(text, 'PRIVATE KEY');
  const object = key && ed25519(() => createPrivateKey({ key, format: 'der', type: 'pkcs8' }));
  return object && { object, public: described(createPublicKey(object)) };
}
