import { isExecutorVariable } from '@andon/agent/executors';
import { type Home, packageRoot, version } from '@andon/home';
import { SOURCE_CREDENTIALS, WEBHOOKS } from '@andon/ticket-sources';
import { hash } from 'node:crypto';
import { join } from 'node:path';
import { readIfPresent } from './files';

/** A digest of each thing that a stack takes in as it starts, under a name that a message can give. */
export type Fingerprint = Record<string, string>;

const DECLARED = [...SOURCE_CREDENTIALS, ...WEBHOOKS.map(({ secret }) => secret)].map(({ name }) => name).join('|');
export const FORGE_CREDENTIALS = new RegExp(`^(${DECLARED}|GH_TOKEN|GITHUB_APP_.*|.*_WEBHOOK_SECRET|SLACK_.*)$`);
export const OWN_CREDENTIALS = /^(ANDON_(.*DATABASE_URL|NATS_URL|.*_(KEY|SECRET|PASSWORD))|PGPASSWORD)$/;
const SETTINGS =
  /^(ANDON_(LOG_LEVEL|CONCURRENCY|MONITOR_PORT|STREAM_REPLICAS)|OTEL_.*|PATH|HOME|(https?|all|no)_proxy|NODE_EXTRA_CA_CERTS|SSL_CERT_.*)$/i;

const WATCHED = [FORGE_CREDENTIALS, OWN_CREDENTIALS, SETTINGS];

const digest = (text: string): string => hash('sha256', text);

export function fingerprintOf(home: Home, env: NodeJS.ProcessEnv): Fingerprint {
  const config = readIfPresent(home.configFile) ?? '';
  // config.yaml names the variables that the sandbox may see. Taking its words works on a broken file too.
  const named = new Set(config.match(/\w+/g));
  const variables = Object.entries(env).filter(
    ([name, value]) =>
      value && (isExecutorVariable(name) || WATCHED.some((pattern) => pattern.test(name)) || named.has(name)),
  );
  // The entry names every chunk by its content, so it tells two builds of one version apart.
  const build = readIfPresent(join(packageRoot, 'dist', 'main.js'));
  return {
    "Andon's version": digest(`${version} ${packageRoot} ${build}`),
    'config.yaml': digest(config),
    ...Object.fromEntries(variables.map(([name, value]) => [name, digest(value ?? '')])),
  };
}

export const changesBetween = (old: Fingerprint, now: Fingerprint): string[] =>
  Object.keys({ ...old, ...now }).filter((name) => old[name] !== now[name]);
