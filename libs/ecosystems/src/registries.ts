import { collect, kindsWith } from './all';
import type { Env, Host, SandboxLayout } from './ecosystem';
import { anyOf, withoutBom } from './formats/patterns';
import { pick, type Table } from './formats/tables';

/** Setup's cache key holds the home's files in this order, and then any others. */
const KEY_ORDER = ['.npmrc', '.config/pnpm/rc', '.config/pip/pip.conf', '.config/go/env', '.config/uv/uv.toml'];
const VARIABLES = new RegExp(`^(${anyOf(collect(({ registries }) => registries?.variables)).source})$`);

export interface PackageSettings {
  /** Settings files for the sandbox's home, by relative path. They hold addresses and no credential. */
  homeFiles: Record<string, string>;
  env: Env;
  /** The addresses in those files and variables. */
  registries: URL[];
  /** Proxy and certificate settings that the host keeps in files, as the variables that mean the same. */
  networkDefaults: Table;
}

/** Copies, by allow list, where the host's package managers download from. */
export function readPackageSettings(host: Host, sandbox: SandboxLayout): PackageSettings {
  const all = collect(({ registries }) => registries?.hostSettings?.(host, sandbox));
  const files = [...KEY_ORDER.map((path) => [path, ''] as const), ...all.flatMap(({ files }) => Object.entries(files))];
  const env = withoutLogins(Object.entries(pick(host.env, VARIABLES)));
  const texts = [...all.flatMap(({ files, addresses }) => addresses ?? Object.values(files)), ...Object.values(env)];
  const defaults = all.flatMap(({ networkDefaults = {} }) => Object.entries(networkDefaults));
  return {
    homeFiles: withoutLogins(files),
    env,
    registries: texts.flatMap(urlsIn),
    // The first ecosystem that has a value decides.
    networkDefaults: Object.fromEntries(defaults.filter(([, value]) => value).reverse()),
  };
}

const withoutLogin = (text: string): string => text.replace(/:\/\/[^/\s"'<>]*@/g, '://');

const withoutLogins = (entries: (readonly [string, unknown])[]): Record<string, string> =>
  Object.fromEntries(entries.map(([key, value]) => [key, withoutLogin(String(value))]));

const urlsIn = (text: string): URL[] =>
  (withoutLogin(text).match(/https?:\/\/[^\s"'<>,|]+/g) ?? []).flatMap((url) => URL.parse(url) ?? []);

const prefixOf = (address: string): string =>
  collect(({ registries }) => registries?.bareTokenPrefix).find((prefix) => address.startsWith(prefix)) ?? '';

export const registryUrl = (address: string): URL => new URL(address.slice(prefixOf(address).length));

export const takesBareToken = (address: string): boolean => prefixOf(address) !== '';

/** The folder that holds both an index and its files, all of which need the token. */
export const registryRoot = (address: string): string =>
  address.replace(anyOf(collect(({ registries }) => registries?.indexSuffix)), '/');

const registryKindOf = kindsWith('registries');

/** The registries that a project's file names, without logins or queries. Throws when the file cannot be parsed. */
export function registriesIn(path: string, read: () => string): string[] {
  return (registryKindOf(path)?.registries(withoutBom(read())) ?? []).flatMap((address) => {
    const prefix = prefixOf(address);
    const url = URL.parse(address.slice(prefix.length));
    return url && /^https?:$/.test(url.protocol) ? `${prefix}${url.origin}${registryRoot(url.pathname)}` : [];
  });
}
