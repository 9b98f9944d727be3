import type { SessionSecrets } from './caller';
import { seal, unseal } from './encryption';

/** What Andon needs in order to ask the provider about a person again. */
export interface ProviderTokens {
  subject: string;
  accessToken: string;
  refreshToken?: string;
  /** Whether UserInfo gave the role at sign-in. Only then does its silence mean that the role is gone. */
  roleInUserInfo: boolean;
  /** Whether the person signed in to confirm their role for a grant. */
  confirming?: boolean;
}

const NAME = 'provider tokens';

/** Only the browser keeps these secrets, so no backup opens the tokens, and every replica can. */
const keyOf = ({ cookie, csrfToken }: SessionSecrets): string => cookie + csrfToken;

export const sealTokens = (secrets: SessionSecrets, tokens: ProviderTokens): Buffer =>
  seal(keyOf(secrets), NAME, JSON.stringify(tokens));

export function unsealTokens(secrets: SessionSecrets, sealed: Buffer): ProviderTokens {
  const text = unseal(keyOf(secrets), NAME, sealed);
  if (!text) throw new Error("A session's provider tokens were altered in the database.");
  return JSON.parse(text) as ProviderTokens;
}
