import { SANDBOX_HOME } from './mount';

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
