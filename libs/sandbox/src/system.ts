import { collect } from '@andon/ecosystems';
import { existsSync, lstatSync, readdirSync, readlinkSync } from 'node:fs';
import { type Mount, readOnly, SANDBOX_HOME, SANDBOX_UID } from './mount';

export const SYSTEM_FOLDERS = ['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/libx32', '/nix/store'];

/** Where people keep their own projects, data and settings below /usr. */
export const SYSTEM_PRIVATE = ['/usr/etc', '/usr/src', '/usr/local/etc', '/usr/local/src', '/usr/local/var'];

// /etc is an allow list: only what programs need to load, and public certificates.
const ETC = /^(alternatives|ld\.so\.cache|os-release|protocols|services|mime\.types|fonts|crypto-policies)$/;
const ETC_NESTED = [
  ...['ssl/certs', 'ssl/cert.pem', 'ssl/openssl.cnf', 'ca-certificates/extracted'],
  ...['pki/ca-trust', 'pki/tls/certs', 'pki/tls/cert.pem', 'pki/tls/openssl.cnf'],
];
const FOR_TOOLS = collect(({ toolchain }) => toolchain?.etc);

/** The least that lets the system's programs run. */
export function programMounts(): Mount[] {
  return SYSTEM_FOLDERS.filter(existsSync).map((at) =>
    lstatSync(at).isSymbolicLink() ? { kind: 'link', at, target: readlinkSync(at) } : readOnly(at),
  );
}

export function etcMounts(): Mount[] {
  const present = readdirSync('/etc');
  const expand = (name: string): string[] =>
    name.endsWith('*') ? present.filter((found) => found.startsWith(name.slice(0, -1))) : [name];
  const names = [...present.filter((name) => ETC.test(name)), ...ETC_NESTED, ...FOR_TOOLS.flatMap(expand)];
  const written = {
    passwd: `sandbox:x:${SANDBOX_UID}:${SANDBOX_UID}::${SANDBOX_HOME}:/bin/sh\n`,
    group: `sandbox:x:${SANDBOX_UID}:\n`,
    hosts: '127.0.0.1 localhost sandbox\n::1 localhost\n',
  };
  return [
    ...names.map((name) => `/etc/${name}`).flatMap((path) => (existsSync(path) ? readOnly(path) : [])),
    ...Object.entries(written).map(([name, text]): Mount => ({ kind: 'text', at: `/etc/${name}`, text })),
  ];
}
