import type { StepService } from '@andon/run';
import { knownSecrets } from '@andon/secrets';
import { FORGE_CREDENTIALS, OWN_CREDENTIALS } from './fingerprint';

/** What a step service may know: nothing that would let it act as another service, a person or, delivery aside, on a forge. */
export function stepEnvironment(
  service: StepService,
  env: NodeJS.ProcessEnv,
): { env: NodeJS.ProcessEnv; withheld: string[] } {
  const isWithheld = (name: string): boolean =>
    name === 'ANDON_TOKEN' || OWN_CREDENTIALS.test(name) || (service !== 'delivery' && FORGE_CREDENTIALS.test(name));
  const [kept, withheld]: [NodeJS.ProcessEnv, NodeJS.ProcessEnv] = [{}, {}];
  for (const [name, value] of Object.entries(env)) {
    (isWithheld(name) ? withheld : kept)[name] = value;
  }
  return { env: kept, withheld: knownSecrets(withheld, []) };
}
