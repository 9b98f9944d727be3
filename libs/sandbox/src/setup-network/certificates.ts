import { createHash, X509Certificate } from 'node:crypto';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { rootCertificates } from 'node:tls';

/** The variables through which programs take a file of certificates. */
export const BUNDLE_VARIABLES = [
  ...['SSL_CERT_FILE', 'CURL_CA_BUNDLE', 'GIT_SSL_CAINFO', 'NODE_EXTRA_CA_CERTS'],
  ...['REQUESTS_CA_BUNDLE', 'PIP_CERT', 'CARGO_HTTP_CAINFO'],
];
const SYSTEM_BUNDLES = ['/etc/ssl/certs/ca-certificates.crt', '/etc/pki/tls/certs/ca-bundle.crt', '/etc/ssl/cert.pem'];
const PEM = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

/** Every authority that the host trusts, in PEM. */
export function trustedCertificates(named: readonly string[]): string[] {
  const files = [...new Set([...SYSTEM_BUNDLES, ...named])].filter((at) => existsSync(at) && statSync(at).isFile());
  const found = files.flatMap((file) => readFileSync(file, 'utf8').replaceAll('\r', '').match(PEM) ?? []);
  return [...new Set([...found, ...rootCertificates])];
}

export const JAVA_STORE_PASSWORD = 'changeit';

/** Java reads no PEM. This is its JKS format, with trusted certificates as the only entries. */
export function javaTrustStore(certificates: readonly string[]): Buffer {
  const number = (value: number, bytes: number): Buffer =>
    Buffer.from(value.toString(16).padStart(2 * bytes, '0'), 'hex');
  const sized = (data: Buffer, bytes: number): Buffer[] => [number(data.length, bytes), data];
  const entries = certificates.flatMap((pem, index) => [
    ...[number(2, 4), ...sized(Buffer.from(`authority-${index}`), 2), number(0, 8)],
    ...[...sized(Buffer.from('X.509'), 2), ...sized(new X509Certificate(pem).raw, 4)],
  ]);
  const body = Buffer.concat([number(0xfeedfeed, 4), number(2, 4), number(certificates.length, 4), ...entries]);
  // The format prescribes this phrase.
  const check = createHash('sha1')
    .update(Buffer.from(JAVA_STORE_PASSWORD, 'utf16le').swap16())
    .update('Mighty Aphrodite');
  return Buffer.concat([body, check.update(body).digest()]);
}
