import ini from 'ini';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as toml from 'smol-toml';
import { SandboxUnavailableError } from './command';
import { SANDBOX_HOME } from './mount';
import { PROXY_PORT } from './setup-network/bridge';
import { PLACEHOLDER } from './setup-network/registries';
import { hostHome } from './toolchains';

type Table = Record<string, unknown>;

const NPM_KEYS = /^((@[^:]+:)?registry|strict-ssl|nodedir)$/;
const PIP_KEYS = /^(index-url|extra-index-url|trusted-host|timeout)$/;
const GO_KEYS = /^GO(PROXY|SUMDB|PRIVATE|NOPROXY|NOSUMDB|INSECURE|TOOLCHAIN)$/;
const VARIABLES = new RegExp(
  '^(PIP_(INDEX_URL|EXTRA_INDEX_URL|TRUSTED_HOST|DEFAULT_TIMEOUT)|UV_(INDEX|DEFAULT_INDEX|INDEX_URL|EXTRA_INDEX_URL)|' +
    'COREPACK_(NPM_REGISTRY|INTEGRITY_KEYS)|YARN_NPM_REGISTRY_SERVER)$',
);

export interface PackageSettings {
  /** Settings files for the sandbox's home, by relative path. They hold addresses and no credential. */
  homeFiles: Record<string, string>;
  env: Record<string, string>;
  /** The addresses in those files and variables. */
  registries: URL[];
  /** Proxy and certificate settings that the host keeps in files, as the variables that mean the same. */
  networkDefaults: Record<string, unknown>;
}

/** Copies, by allow list, where the host's package managers download from. */
export function readPackageSettings(hostEnv: NodeJS.ProcessEnv, prefixes: readonly string[]): PackageSettings {
  const home = hostHome(hostEnv);
  const config = hostEnv.XDG_CONFIG_HOME || join(home, '.config');
  const npmFiles = [...prefixes.toReversed().map((at) => join(at, 'etc/npmrc')), '/etc/npmrc'];
  const npm = merge([...npmFiles, hostEnv.NPM_CONFIG_USERCONFIG || join(home, '.npmrc')], ini.parse);
  npm.registry = hostEnv.npm_config_registry || hostEnv.NPM_CONFIG_REGISTRY || npm.registry;
  const pipFiles = ['/etc/pip.conf', join(home, '.pip/pip.conf'), join(config, 'pip/pip.conf')];
  const pip = merge([...pipFiles, hostEnv.PIP_CONFIG_FILE], parsePip);
  const go = { ...merge([join(config, 'go/env')], ini.parse), ...pick(hostEnv, GO_KEYS) };
  const cargoHome = hostEnv.CARGO_HOME || join(home, '.cargo');
  const cargo = merge([join(cargoHome, 'config'), join(cargoHome, 'config.toml')], toml.parse);
  const uv = merge(['/etc/uv/uv.toml', join(config, 'uv/uv.toml')], toml.parse);
  const mavenFiles = [join(home, '.m2/settings.xml'), ...prefixes.map((at) => join(at, 'conf/settings.xml'))];
  const maven = mavenSettings(mavenFiles);

  const files = {
    '.npmrc': lines({ ...pick(npm, NPM_KEYS), prefix: `${SANDBOX_HOME}/.local` }),
    // Left alone, pnpm puts its store in the workspace, because the home is another mount.
    '.config/pnpm/rc': lines({ 'store-dir': `${SANDBOX_HOME}/.local/share/pnpm/store` }),
    '.config/pip/pip.conf': `[global]\n${lines(pick(pip, PIP_KEYS))}`,
    '.config/go/env': lines(pick(go, GO_KEYS)),
    '.config/uv/uv.toml': toml.stringify(pick(uv, /^(index|index-url|extra-index-url|native-tls)$/)),
    '.cargo/config.toml': toml.stringify({
      // Cargo asks a private registry nothing until it has a token. The proxy replaces this one.
      registry: { 'global-credential-providers': [`cargo:token-from-stdout echo ${PLACEHOLDER}`] },
      source: pickInEach(cargo.source, /^(registry|replace-with)$/),
      registries: pickInEach(cargo.registries, /^index$/),
    }),
    '.m2/settings.xml': `<settings>${maven.mirrors}<proxies>${['http', 'https'].map(mavenProxy).join('')}</proxies></settings>\n`,
  };
  const [homeFiles, env] = [cleaned(files), cleaned(pick(hostEnv, VARIABLES))];
  return {
    homeFiles,
    env,
    registries: Object.values({ ...homeFiles, ...env }).flatMap(urlsIn),
    networkDefaults: {
      https_proxy: npm['https-proxy'] || npm.proxy || pip.proxy || maven.proxy,
      http_proxy: npm.proxy || pip.proxy || maven.proxy,
      no_proxy: npm.noproxy || maven.noProxy,
      NODE_EXTRA_CA_CERTS: npm.cafile,
      PIP_CERT: pip.cert,
      CARGO_HTTP_CAINFO: (cargo.http as Table | undefined)?.cainfo,
    },
  };
}

export function withoutCredentials(text: string): string {
  return text.replace(/:\/\/[^/\s"'<>]*@/g, '://');
}

function urlsIn(text: string): URL[] {
  // Maven ships a mirror that blocks plain http, and whose dummy address is the host's own.
  const usable = text.replace(/<mirror>.*?<\/mirror>/gs, (mirror) => (/<blocked>\s*true/.test(mirror) ? '' : mirror));
  return (usable.match(/https?:\/\/[^\s"'<>,|]+/g) ?? []).flatMap((url) => URL.parse(url) ?? []);
}

function merge(files: (string | undefined)[], parse: (text: string) => Table): Table {
  const tables = files.map((file) => {
    try {
      return file && existsSync(file) ? parse(readFileSync(file, 'utf8').replace(/^\uFEFF/, '')) : {};
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'EACCES') return {};
      // A parser's message quotes the file, which may hold a token.
      throw new SandboxUnavailableError(`Andon reads registry addresses from ${file}, which is not valid. Mend it.`);
    }
  });
  return Object.assign({}, ...tables) as Table;
}

function parsePip(text: string): Table {
  const sections: Table = ini.parse(text.replace(/\r?\n[ \t]+(?=\S+\r?$)/gm, ' '));
  const entries = Object.entries({ ...(sections.global as Table), ...(sections.install as Table) });
  return Object.fromEntries(entries.map(([key, value]) => [key.replaceAll('_', '-'), value]));
}

function mavenSettings(files: string[]): { mirrors: string; proxy?: string; noProxy?: string } {
  const { xml } = merge(files.filter(existsSync).slice(0, 1), (text) => ({ xml: text }));
  const live = (typeof xml === 'string' ? xml : '').replace(/<!--.*?-->/gs, '');
  const mirrors = /<mirrors>.*?<\/mirrors>/s.exec(live)?.[0].replace(/<(username|password)>.*?<\/\1>/gs, '') ?? '';
  const proxy = live.match(/<proxy>.*?<\/proxy>/gs)?.find((entry) => !/<active>\s*false/.test(entry));
  if (!proxy) return { mirrors };
  const field = (name: string): string => new RegExp(`<${name}>([^<]*)`).exec(proxy)?.[1]?.trim() ?? '';
  const login = ['username', 'password'].map((name) => encodeURIComponent(field(name))).join(':');
  return {
    mirrors,
    proxy: `http://${login}@${field('host')}:${field('port') || 8080}`,
    noProxy: field('nonProxyHosts'),
  };
}

/** Maven reads no proxy from the environment. */
function mavenProxy(protocol: string): string {
  const fields = `<protocol>${protocol}</protocol><host>127.0.0.1</host><port>${PROXY_PORT}</port>`;
  return `<proxy><id>andon-${protocol}</id>${fields}</proxy>`;
}

function pick(table: Table, keys: RegExp): Table {
  return Object.fromEntries(Object.entries(table).filter(([key, value]) => keys.test(key) && value !== undefined));
}

function pickInEach(tables: unknown, keys: RegExp): Table {
  return Object.fromEntries(Object.entries(tables ?? {}).map(([name, table]) => [name, pick(table as Table, keys)]));
}

function lines(table: Table): string {
  return Object.entries(table)
    .map(([key, value]) => `${key}=${String(value)}\n`)
    .join('');
}

function cleaned(table: Table): Record<string, string> {
  return Object.fromEntries(Object.entries(table).map(([key, value]) => [key, withoutCredentials(String(value))]));
}
