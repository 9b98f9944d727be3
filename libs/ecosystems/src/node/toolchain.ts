import ini from 'ini';
import { join } from 'node:path';
import type { Registries, Toolchain } from '../ecosystem';
import { pick, settingLines } from '../formats/tables';

/** Left alone, pnpm puts its store in the workspace, because the home is another mount. */
const PNPM_STORE = '.local/share/pnpm/store';

export const toolchain: Toolchain = {
  programs: ['node', 'npm', 'npx', 'corepack', 'pnpm', 'pnpx', 'yarn', 'bun', 'deno'],
  parts: { 'bin/yarn': ['package.json'] },
  privateFiles: ['etc/npmrc', 'lib/node_modules/npm/npmrc'],
  path: { workspace: ['node_modules/.bin'] },
  packageOf: (program) => /^.*\/node_modules\/(@[^/]+\/)?[^/]+/.exec(program)?.[0],
  isUnusable: (folder, host) => folder.endsWith('/node_modules/.bin') || host.exists(join(folder, 'volta-shim')),
  env: (home) => ({
    always: {
      COREPACK_ENABLE_AUTO_PIN: '0',
      COREPACK_ENABLE_DOWNLOAD_PROMPT: '0',
      npm_config_update_notifier: 'false',
      pnpm_config_store_dir: `${home}/${PNPM_STORE}`,
    },
    offline: {
      npm_config_offline: 'true',
      pnpm_config_offline: 'true',
      YARN_ENABLE_NETWORK: '0',
      COREPACK_ENABLE_NETWORK: '0',
    },
    lock: { YARN_ENABLE_SCRIPTS: '0' },
  }),
};

export const registries: Registries = {
  hostSettings(host, { home, installations }) {
    const { env } = host;
    const global = [...installations.toReversed().map((at) => join(at, 'etc/npmrc')), '/etc/npmrc'];
    const npm = host.readSettings([...global, env.NPM_CONFIG_USERCONFIG || join(host.home, '.npmrc')], ini.parse);
    npm.registry = env.npm_config_registry || env.NPM_CONFIG_REGISTRY || npm.registry;
    const copied = pick(npm, /^((@[^:]+:)?registry|strict-ssl|nodedir)$/);
    return {
      files: {
        '.npmrc': settingLines({ ...copied, prefix: `${home}/.local` }),
        '.config/pnpm/rc': settingLines({ 'store-dir': `${home}/${PNPM_STORE}` }),
      },
      networkDefaults: {
        https_proxy: npm['https-proxy'] || npm.proxy,
        http_proxy: npm.proxy,
        no_proxy: npm.noproxy,
        NODE_EXTRA_CA_CERTS: npm.cafile,
      },
    };
  },
  variables: /COREPACK_(NPM_REGISTRY|INTEGRITY_KEYS)|YARN_NPM_REGISTRY_SERVER/,
  certificateVariables: ['NODE_EXTRA_CA_CERTS'],
  useProxy({ port }) {
    const url = `http://127.0.0.1:${port}`;
    return { env: { NODE_USE_ENV_PROXY: '1', YARN_HTTP_PROXY: url, YARN_HTTPS_PROXY: url } };
  },
  defaultCommand: ['npm', 'config', 'get', 'registry'],
};
