import { RequestRefusal } from '@andon/run-requests';
import { SHORTEST_SECRET } from '@andon/secrets';
import { createPrivateKey } from 'node:crypto';
import { kindOf, type CredentialKind } from './kinds';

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
} satisfies Record<CredentialKind['form'], { fits(value: string): boolean; wanted: string }>;

/** Anthropic's terms let no other product store the token of a Claude subscription, under whatever name. */
export const SUBSCRIPTION_TOKEN = 'CLAUDE_CODE_OAUTH_TOKEN';
export const SUBSCRIPTION_REMEDY =
  'Run "claude auth login" where Andon runs, or store an API key as ANTHROPIC_API_KEY.';

const isSubscriptionToken = (name: string, value: string): boolean =>
  name === SUBSCRIPTION_TOKEN || /sk-ant-o[ar]t\d/.test(value);

const refusal = (message: string): RequestRefusal => new RequestRefusal('invalid', 'bad_credential', message);

/** The value as it is stored, without what an editor or a shell put around it. */
export function cleanValue(name: string, given: string): string {
  if (isSubscriptionToken(name, given))
    throw refusal(`The token of a Claude subscription may not be stored. ${SUBSCRIPTION_REMEDY}`);
  const { fits, wanted } = FORMS[kindOf(name).form];
  const value = given.replaceAll('\r\n', '\n').trim();
  if (!fits(value)) throw refusal(`${name} must be ${wanted}. Nothing was stored.`);
  if (value.startsWith(`${name}=`)) throw refusal(`Give the value alone, without "${name}=". Nothing was stored.`);
  return value;
}
