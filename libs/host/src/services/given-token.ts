import { Refusal } from '@andon/home';
import { API_TOKEN_PREFIX, SHORTEST_SECRET } from '@andon/secrets';

const REMEDY = 'Unset it, or give the API the one from `andon fleet secrets`.';

/** ANDON_TOKEN as the API reads it: whoever holds it is an admin, and it can neither expire nor be revoked. */
export function givenTokenOf(env: NodeJS.ProcessEnv): string | undefined {
  const token = env.ANDON_TOKEN?.trim();
  // The same variable holds a client's token, which may be a viewer's.
  if (token?.startsWith(API_TOKEN_PREFIX)) {
    const cause = 'ANDON_TOKEN is from `andon token create`, and this API would make its holder an admin for good.';
    throw new Refusal('bad_setting', `${cause} ${REMEDY}`);
  }
  if (token && token.length < SHORTEST_SECRET) {
    throw new Refusal('bad_setting', `ANDON_TOKEN has fewer than ${SHORTEST_SECRET} characters. ${REMEDY}`);
  }
  return token;
}
