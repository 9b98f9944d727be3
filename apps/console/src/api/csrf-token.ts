import type { CSRF_FRAGMENT, CSRF_HEADER } from '@andon/protocol';

const HEADER: typeof CSRF_HEADER = 'x-andon-csrf';
const FRAGMENT: typeof CSRF_FRAGMENT = '#csrfToken=';
// Unlike the cookie, local storage belongs to this port alone.
const STORED = 'csrfToken';

export const csrfHeader = (): Record<string, string> => ({ [HEADER]: localStorage.getItem(STORED) ?? '' });

export const forgetCsrfToken = (): void => localStorage.removeItem(STORED);

/** Takes the token that a sign-in ends with out of the address, and keeps it. */
export async function adoptCsrfToken(): Promise<void> {
  const [address, offered] = location.href.split(FRAGMENT);
  if (!offered) return;
  history.replaceState(null, '', address);
  // Any site can link here with a false one, which must not sign the person out.
  const answer = await fetch('/api/auth/me', { headers: { [HEADER]: offered } }).catch(() => undefined);
  if (answer?.status !== 401) localStorage.setItem(STORED, offered);
}
