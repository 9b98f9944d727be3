import { EXECUTOR_CREDENTIALS } from '@andon/agent/executors';
import type { ServiceName } from '@andon/run';
import { SHORTEST_SECRET } from '@andon/secrets';
import { SOURCE_CREDENTIALS, WEBHOOKS } from '@andon/ticket-sources';
import { createPrivateKey } from 'node:crypto';
import { ApiError } from '../api-error';

export interface CredentialKind {
  purpose: string;
  /** The API holds them all. */
  holders: readonly ServiceName[];
  form: keyof typeof FORMS;
}

function isPrivateKey(text: string): boolean {
  try {
    return createPrivateKey(text).asymmetricKeyType === 'rsa';
  } catch {
    return false;
  }
}

// A shorter secret would not be cleared from text.
const longEnough = (value: string): boolean => value.length >= SHORTEST_SECRET;

const FORMS = {
  token: {
    fits: (value) => longEnough(value) && /^[!#-&(-~]+$/.test(value),
    wanted: `at least ${SHORTEST_SECRET} ASCII characters, without spaces or quotes`,
  },
  phrase: {
    fits: (value) => longEnough(value) && !/\p{Cc}/u.test(value),
    wanted: `one line of at least ${SHORTEST_SECRET} characters`,
  },
  id: { fits: (value) => /^[\w.]+$/.test(value), wanted: "the App's id or client id" },
  pem: { fits: (value) => isPrivateKey(value) && !value.includes('\0'), wanted: 'an RSA private key in PEM form' },
} satisfies Record<string, { fits(value: string): boolean; wanted: string }>;

const MODELS = { holders: ['api', 'scorer', 'triage', 'planner', 'coder', 'reviewer', 'gate'], form: 'token' } as const;
const OUTWARD = { holders: ['api', 'intake', 'delivery'], form: 'token' } as const;
const INWARD = { holders: ['api'], form: 'phrase' } as const;

/** Each becomes a variable of its holders. The list is closed, so that none can be PATH, NODE_OPTIONS or a URL. */
export const CREDENTIAL_KINDS = new Map<string, CredentialKind>([
  ...[...EXECUTOR_CREDENTIALS].map(([name, users]): [string, CredentialKind] => [
    name,
    { ...MODELS, purpose: `The ${users.join(' and ')} executor${users.length > 1 ? 's' : ''}` },
  ]),
  ...SOURCE_CREDENTIALS.map(({ name, ...kind }) => [name, { ...OUTWARD, ...kind }] as const),
  ...WEBHOOKS.map(({ secret: { name, purpose } }) => [name, { ...INWARD, purpose }] as const),
  ['ANDON_OIDC_CLIENT_SECRET', { ...INWARD, purpose: 'Sign-in through the identity provider' }],
]);

/** Signs links to screenshots. Andon makes it itself, and hands it out like a stored credential. */
export const EVIDENCE_KEY = 'ANDON_EVIDENCE_KEY';

export const mayHold = (service: ServiceName, name: string): boolean =>
  name === EVIDENCE_KEY ? service === 'delivery' : kindOf(name).holders.includes(service);

export const isModelKey = (name: string): boolean => CREDENTIAL_KINDS.get(name)?.holders === MODELS.holders;

/** The name is not repeated, since a value may have been typed in its place. */
export function kindOf(name: string): CredentialKind {
  const kind = CREDENTIAL_KINDS.get(name);
  if (kind) return kind;
  const names = [...CREDENTIAL_KINDS.keys()].join(', ');
  throw new ApiError(404, 'unknown_credential', `No credential has that name. Choose from ${names}.`);
}

/** Anthropic's terms let no other product store the token of a Claude subscription, under whatever name. */
export const SUBSCRIPTION_TOKEN = 'CLAUDE_CODE_OAUTH_TOKEN';
export const SUBSCRIPTION_REMEDY =
  'Run "claude auth login" where Andon runs, or store an API key as ANTHROPIC_API_KEY.';

const isSubscriptionToken = (name: string, value: string): boolean =>
  name === SUBSCRIPTION_TOKEN || /sk-ant-o[ar]t\d/.test(value);

/** The value as it is stored, without what an editor or a shell put around it. */
export function cleanValue(name: string, given: string): string {
  if (isSubscriptionToken(name, given)) {
    throw new ApiError(
      400,
      'bad_credential',
      `The token of a Claude subscription may not be stored. ${SUBSCRIPTION_REMEDY}`,
    );
  }
  const { fits, wanted } = FORMS[kindOf(name).form];
  const value = given.replaceAll('\r\n', '\n').trim();
  if (!fits(value)) throw new ApiError(400, 'bad_credential', `${name} must be ${wanted}. Nothing was stored.`);
  if (value.startsWith(`${name}=`)) {
    throw new ApiError(400, 'bad_credential', `Give the value alone, without "${name}=". Nothing was stored.`);
  }
  return value;
}
