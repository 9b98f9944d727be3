import { collect } from '@andon/ecosystems';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { rootCertificates } from 'node:tls';

/** The variables through which programs take a file of certificates. */
export const BUNDLE_VARIABLES = [
  ...['SSL_CERT_FILE', 'CURL_CA_BUNDLE', 'GIT_SSL_CAINFO'],
  ...collect(({ registries }) => registries?.certificateVariables),
];
const SYSTEM_BUNDLES = ['/etc/ssl/certs/ca-certificates.crt', '/etc/pki/tls/certs/ca-bundle.crt', '/etc/ssl/cert.pem'];
const PEM = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

/** Every authority that the host trusts, in PEM. */
export function trustedCertificates(named: readonly string[]): string[] {
  const files = [...new Set([...SYSTEM_BUNDLES, ...named])].filter((at) => existsSync(at) && statSync(at).isFile());
  const found = files.flatMap((file) => readFileSync(file, 'utf8').replaceAll('\r', '').match(PEM) ?? []);
  return [...new Set([...found, ...rootCertificates])];
}
