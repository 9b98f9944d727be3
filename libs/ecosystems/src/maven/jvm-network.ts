import { createHash, X509Certificate } from 'node:crypto';
import type { Proxy } from '../ecosystem';

const STORE = 'trusted.jks';
const PASSWORD = 'changeit';

/** Leads any program on the JVM to the proxy. */
export function jvmOptions({ port, folder, certificates }: Proxy): string {
  const store = '-Djavax.net.ssl.trustStore';
  return [
    '-Dhttp.nonProxyHosts= -Daether.connector.http.useSystemProperties=true',
    ...['http', 'https'].map((scheme) => `-D${scheme}.proxyHost=127.0.0.1 -D${scheme}.proxyPort=${port}`),
    ...(certificates ? [`${store}=${folder}/${STORE} ${store}Password=${PASSWORD}`] : []),
  ].join(' ');
}

/** Java reads no PEM. This is its JKS format, with trusted certificates as the only entries. */
export function trustStore({ certificates }: Proxy): Record<string, Buffer> {
  if (!certificates) return {};
  const number = (value: number, bytes: number): Buffer =>
    Buffer.from(value.toString(16).padStart(2 * bytes, '0'), 'hex');
  const sized = (data: Buffer, bytes: number): Buffer[] => [number(data.length, bytes), data];
  const entries = certificates.flatMap((pem, index) => [
    ...[number(2, 4), ...sized(Buffer.from(`authority-${index}`), 2), number(0, 8)],
    ...[...sized(Buffer.from('X.509'), 2), ...sized(new X509Certificate(pem).raw, 4)],
  ]);
  const body = Buffer.concat([number(0xfeedfeed, 4), number(2, 4), number(certificates.length, 4), ...entries]);
  // The format prescribes this phrase.
  const check = createHash('sha1').update(Buffer.from(PASSWORD, 'utf16le').swap16()).update('Mighty Aphrodite');
  return { [STORE]: Buffer.concat([body, check.update(body).digest()]) };
}
