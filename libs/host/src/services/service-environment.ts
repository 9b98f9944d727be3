import type { ServiceName } from '@andon/run';
import { knownSecrets } from '@andon/secrets';
import { FORGE_CREDENTIALS, OWN_CREDENTIALS } from '../stack/fingerprint';

const EXCEPTIONS: Partial<Record<ServiceName, RegExp>> = {
  delivery: FORGE_CREDENTIALS,
  intake: FORGE_CREDENTIALS,
  signer: /^ANDON_AUDIT_KEY$/,
};

/** What a service may know: nothing that would let it act as a person or do another service's job. */
export function serviceEnvironment(
  service: ServiceName,
  env: NodeJS.ProcessEnv,
): { env: NodeJS.ProcessEnv; withheld: string[] } {
  const isWithheld = (name: string): boolean =>
    (name === 'ANDON_TOKEN' || OWN_CREDENTIALS.test(name) || FORGE_CREDENTIALS.test(name)) &&
    !EXCEPTIONS[service]?.test(name);
  const [kept, withheld]: [NodeJS.ProcessEnv, NodeJS.ProcessEnv] = [{}, {}];
  for (const [name, value] of Object.entries(env)) {
    (isWithheld(name) ? withheld : kept)[name] = value;
  }
  return { env: kept, withheld: knownSecrets(withheld, []) };
}
