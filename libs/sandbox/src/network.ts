import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { unescape } from 'node:querystring';
import { type Mount, SANDBOX_HOME } from './mount';

const PROXIES = ['http_proxy', 'https_proxy', 'all_proxy', 'no_proxy'];
const CERTIFICATES = [
  ...['SSL_CERT_FILE', 'SSL_CERT_DIR', 'CURL_CA_BUNDLE', 'GIT_SSL_CAINFO', 'NODE_EXTRA_CA_CERTS'],
  ...['REQUESTS_CA_BUNDLE', 'PIP_CERT', 'CARGO_HTTP_CAINFO'],
];

/** Where setup leaves the wheels that pip needs to build the project again without network. */
export const WHEELS = `${SANDBOX_HOME}/.cache/andon-wheels`;

/** Package managers then use what setup downloaded, where they would otherwise retry for minutes. */
export const OFFLINE_ENV: Record<string, string> = {
  npm_config_offline: 'true',
  pnpm_config_offline: 'true',
  YARN_ENABLE_NETWORK: '0',
  COREPACK_ENABLE_NETWORK: '0',
  PIP_NO_INDEX: '1',
  PIP_FIND_LINKS: WHEELS,
  UV_OFFLINE: '1',
  GOPROXY: 'off',
  CARGO_NET_OFFLINE: 'true',
  MAVEN_ARGS: '--offline',
};

export interface Network {
  env: Record<string, string>;
  mounts: Mount[];
  /** The proxy's login, in each form that a program might write down. */
  secrets: string[];
}

/** The host's proxy and certificate settings. */
export function networkOf(hostEnv: NodeJS.ProcessEnv, defaults: Record<string, unknown>): Network {
  const network: Network = { env: {}, mounts: [], secrets: [] };
  for (const name of PROXIES) {
    const value = hostEnv[name] || hostEnv[name.toUpperCase()] || defaults[name];
    if (typeof value !== 'string' || !value) continue;
    network.env[name] = network.env[name.toUpperCase()] = value;
    if (/^https?_/.test(name)) network.env[`YARN_${name.toUpperCase()}`] = value;
    const login = /^(?:\w+:\/\/)?([^/]+)@/.exec(value)?.[1];
    if (login) network.secrets.push(...formsOf(login));
  }
  for (const name of CERTIFICATES) {
    const from = hostEnv[name] || defaults[name];
    if (typeof from !== 'string' || !isAbsolute(from) || !existsSync(from)) continue;
    network.env[name] = `/sandbox/certificates/${name}`;
    network.mounts.push({ kind: 'read', from, at: network.env[name] });
  }
  return network;
}

function formsOf(login: string): string[] {
  const password = login.slice(login.indexOf(':') + 1);
  // A short password alone would be found in any large tree.
  const forms = password.length >= 12 ? [login, password] : [`${login}@`];
  return [...forms, ...forms.map((form) => unescape(form)), Buffer.from(unescape(login)).toString('base64')];
}
