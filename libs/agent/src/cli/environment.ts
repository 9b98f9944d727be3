import { proxyVariables } from '@andon/egress/outgoing';

// An allow list, since an inherited API key or provider switch would move the bill away from the user's login.
const INHERITED = [
  ...['PATH', 'HOME', 'USER', 'LOGNAME', 'LANG', 'LC_ALL', 'TZ', 'TMPDIR'],
  ...['XDG_CONFIG_HOME', 'XDG_DATA_HOME', 'XDG_STATE_HOME', 'XDG_CACHE_HOME'],
  ...['NODE_EXTRA_CA_CERTS', 'SSL_CERT_FILE', 'SSL_CERT_DIR'],
];

/** For a CLI that runs on the host. `own` names the variables that only this one needs. */
export function environmentForCli(env: NodeJS.ProcessEnv, own: readonly string[]): NodeJS.ProcessEnv {
  return {
    ...Object.fromEntries([...INHERITED, ...own].filter((name) => env[name]).map((name) => [name, env[name]])),
    // The toolbox is on loopback, and its secret must not go through a proxy.
    ...proxyVariables(env),
  };
}
