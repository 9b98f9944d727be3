import { EXECUTOR_CREDENTIALS } from '@andon/agent/executors';
import { EVIDENCE_KEY } from '@andon/browser/evidence';
import type { ServiceName } from '@andon/run';
import { RequestRefusal } from '@andon/run-requests';
import { SOURCE_CREDENTIALS, WEBHOOKS } from '@andon/ticket-sources';

export interface CredentialKind {
  purpose: string;
  /** The API holds them all. */
  holders: readonly ServiceName[];
  form: 'token' | 'phrase' | 'id' | 'pem';
}

const MODEL_KEY = {
  holders: ['api', 'scorer', 'triage', 'planner', 'coder', 'reviewer', 'gate'],
  form: 'token',
} as const;
const SOURCE_TOKEN = { holders: ['api', 'intake', 'delivery'], form: 'token' } as const;
const API_SECRET = { holders: ['api'], form: 'phrase' } as const;

/** Each becomes a variable of its holders. The list is closed, so that none can be PATH, NODE_OPTIONS or a URL. */
export const CREDENTIAL_KINDS = new Map<string, CredentialKind>([
  ...[...EXECUTOR_CREDENTIALS].map(([name, users]): [string, CredentialKind] => [
    name,
    { ...MODEL_KEY, purpose: `The ${users.join(' and ')} executor${users.length > 1 ? 's' : ''}` },
  ]),
  ...SOURCE_CREDENTIALS.map(({ name, ...kind }) => [name, { ...SOURCE_TOKEN, ...kind }] as const),
  ...WEBHOOKS.map(({ secret: { name, purpose } }) => [name, { ...API_SECRET, purpose }] as const),
  ['ANDON_OIDC_CLIENT_SECRET', { ...API_SECRET, purpose: 'Sign-in through the identity provider' }],
]);

/** Andon makes the key that signs links to screenshots itself, and hands it out like a stored credential. */
export const mayHold = (service: ServiceName, name: string): boolean =>
  name === EVIDENCE_KEY ? service === 'delivery' : kindOf(name).holders.includes(service);

export const isModelKey = (name: string): boolean => CREDENTIAL_KINDS.get(name)?.holders === MODEL_KEY.holders;

/** The name is not repeated, since a value may have been typed in its place. */
export function kindOf(name: string): CredentialKind {
  const kind = CREDENTIAL_KINDS.get(name);
  if (kind) return kind;
  const names = [...CREDENTIAL_KINDS.keys()].join(', ');
  throw new RequestRefusal('not_found', 'unknown_credential', `No credential has that name. Choose from ${names}.`);
}
