import { signInLinkSchema } from '@andon/protocol';
import type { Api } from './client';

/** A link that signs one browser in as the holder of the API's token, and lands on the console's page `next`. */
export async function signInLink(api: Api, next = '/'): Promise<{ url: string; expiresAt: string }> {
  const { path, expiresAt } = await api.send(signInLinkSchema, 'POST', 'auth/links', { next });
  return { url: api.url + path, expiresAt };
}
