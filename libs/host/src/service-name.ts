import { Refusal } from '@andon/home';
import { type ServiceName, SERVICES } from '@andon/run';

export { SERVICES };

export function serviceNamed(name: string): ServiceName {
  const service = SERVICES.find((known) => known === name);
  if (service) return service;
  throw new Refusal('bad_usage', `There is no service "${name}". Choose from ${SERVICES.join(', ')}.`);
}
