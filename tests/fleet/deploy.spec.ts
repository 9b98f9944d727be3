import { NATS_USERS } from '@andon/embedded';
import { packageRoot } from '@andon/home';
import { isStepService, SERVICES, stepServiceSchema } from '@andon/run';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, parseAllDocuments } from 'yaml';

const read = (name: string) => readFileSync(join(packageRoot, 'infra/deploy', name), 'utf8');
const objectsOf = (...names: string[]) =>
  names.flatMap((name) => parseAllDocuments(read(`kubernetes/${name}.yaml`)).map((document) => document.toJS()));

const compose = parse(read('compose.yaml'), { merge: true }).services;
const deployments = objectsOf('engine', 'api', 'support', 'steps').filter(({ kind }) => kind === 'Deployment');
const containerOf = (service: string) =>
  deployments.find(({ metadata }) => metadata.name === service).spec.template.spec.containers[0];

const WITHOUT_SANDBOX = ['engine', 'api', 'intake', 'signer', 'delivery'];
const OWN_SECRETS = { api: ['ANDON_TOKEN', 'ANDON_CREDENTIALS_KEY'], signer: ['ANDON_AUDIT_KEY'] };

it.each(SERVICES)('gives %s only its own credentials', (service) => {
  const isOwner = !isStepService(service);
  const { environment, command } = compose[service];
  const { env, args } = containerOf(service);
  for (const words of [command, args]) expect(words.slice(0, 2)).toEqual(['service', service]);

  const secretKeys = env.flatMap(({ valueFrom }) => valueFrom?.secretKeyRef.key ?? []);
  for (const names of [Object.keys(environment), secretKeys]) {
    const matching = (pattern: RegExp) => names.filter((name) => pattern.test(name));
    expect(matching(/^ANDON_NATS_.*_PASSWORD$/)).toEqual([`ANDON_NATS_${service.toUpperCase()}_PASSWORD`]);
    expect(matching(/^(GITHUB|GITEA|SLACK)_(?!.*SECRET$)/).length > 0).toBe(['intake', 'delivery'].includes(service));
    expect(matching(/_SECRET$/).length > 0).toBe(service === 'api');
    expect(names.includes('ANTHROPIC_API_KEY')).toBe(![...WITHOUT_SANDBOX, 'verifier'].includes(service));
    expect(matching(/^ANDON_(TOKEN|.*_KEY)$/)).toEqual(OWN_SECRETS[service] ?? []);
  }
  expect(environment.ANDON_DATABASE_URL.startsWith('postgres://andon:')).toBe(isOwner);
  expect(secretKeys.includes('ANDON_DATABASE_URL')).toBe(isOwner);
});

it.each(NATS_USERS)('gives NATS the password of %s', (user) => {
  const name = `ANDON_NATS_${user.toUpperCase()}_PASSWORD`;
  expect(compose.nats.environment).toHaveProperty(name);
  expect(objectsOf('nats').at(-1).spec.template.spec.containers[0].env).toContainEqual(
    expect.objectContaining({ name }),
  );
});

it.each(SERVICES)('has Prometheus scrape %s', (service) => {
  expect(parse(read('monitoring/prometheus.yml')).scrape_configs[0].dns_sd_configs[0].names).toContain(service);
});

it.each(SERVICES)('passes the proxy variables on to %s', (service) => {
  expect(compose[service].environment).toMatchObject({ HTTPS_PROXY: null, HTTP_PROXY: null, NO_PROXY: null });
});

it.each(SERVICES)('lets %s create namespaces only if it runs sandboxes', (service) => {
  const runsSandboxes = !WITHOUT_SANDBOX.includes(service);
  const lifted = compose[service].security_opt.filter((option) => option.endsWith('=unconfined'));
  expect(lifted).toEqual(runsSandboxes ? ['seccomp=unconfined', 'apparmor=unconfined', 'systempaths=unconfined'] : []);
  expect(compose[service].cap_drop).toEqual(['ALL']);
  const { labels } = deployments.find(({ metadata }) => metadata.name === service).metadata;
  expect(labels['andon/kind']).toBe(runsSandboxes ? 'sandboxed' : 'plain');
});

it.each(stepServiceSchema.options)('can scale %s, never to none, and without privileges', (service) => {
  for (const key of ['container_name', 'ports', 'privileged', 'cap_add'])
    expect(compose[service]).not.toHaveProperty(key);
  expect(objectsOf('scaling').find(({ metadata }) => metadata.name === service).spec).toMatchObject({
    scaleTargetRef: { name: service },
    minReplicaCount: 1,
    triggers: [{ metadata: { valueLocation: service } }],
  });
  expect(JSON.stringify([deployments, objectsOf('sandbox.patch', 'every-service.patch')])).not.toMatch(
    /"(privileged|add)"/,
  );
});
