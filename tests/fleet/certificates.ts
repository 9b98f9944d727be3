import 'reflect-metadata';
import * as x509 from '@peculiar/x509';
import { KeyObject } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
const newKeys = () => crypto.subtle.generateKey(ALGORITHM, true, ['sign', 'verify']);

/** An authority of its own, whose certificates serve as a server's on loopback and as a client's. */
export async function createAuthority(folder: string, name: string) {
  const save = (file: string, text: string | Buffer) => {
    writeFileSync(join(folder, file), text, { mode: 0o600 });
    return join(folder, file);
  };
  const common = { signingAlgorithm: ALGORITHM, notBefore: new Date(Date.now() - 60_000) };
  const own = await newKeys();
  const root = await x509.X509CertificateGenerator.createSelfSigned({
    ...common,
    name: `CN=${name}`,
    keys: own,
    extensions: [new x509.BasicConstraintsExtension(true, undefined, true)],
  });
  const ca = save(`${name}.pem`, root.toString('pem'));

  async function issue(subject: string) {
    const keys = await newKeys();
    const names = [
      { type: 'ip', value: '127.0.0.1' },
      { type: 'dns', value: 'localhost' },
    ] as const;
    const certificate = await x509.X509CertificateGenerator.create({
      ...common,
      subject: `CN=${subject}`,
      issuer: root.subject,
      publicKey: keys.publicKey,
      signingKey: own.privateKey,
      extensions: [new x509.SubjectAlternativeNameExtension([...names])],
    });
    return {
      ca,
      cert: save(`${name}-${subject}.pem`, certificate.toString('pem')),
      key: save(`${name}-${subject}.key`, KeyObject.from(keys.privateKey).export({ type: 'pkcs8', format: 'pem' })),
    };
  }
  return { ca, issue };
}
