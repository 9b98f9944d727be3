export type ForgeFailure = 'limited' | 'unavailable' | 'refused' | 'not_found';

export class ForgeError extends Error {
  constructor(
    readonly kind: ForgeFailure,
    message: string,
    readonly retryAfterMs?: number,
    readonly status?: number,
  ) {
    super(message);
  }
}

const GUESSED_WAIT_MS = 60_000;
const MOST_MESSAGE_CHARACTERS = 500;

export interface Failure {
  status?: number;
  message: string;
  response?: { headers: Record<string, string | number | undefined> };
}

/** A limit can arrive as 403 with quota left, and then only its words tell it from a missing permission. */
export function forgeErrorOf(
  route: string,
  { status = 0, message, response }: Failure,
  nowMs = Date.now(),
): ForgeError {
  const said = message.slice(0, MOST_MESSAGE_CHARACTERS);
  if (!response) return new ForgeError('unavailable', `${route} got no answer: ${said}`);
  const { 'retry-after': after, 'x-ratelimit-remaining': left, 'x-ratelimit-reset': reset } = response.headers;
  const text = `${route} was answered with ${status}: ${said}`;
  if (status === 429 || (status === 403 && (after || left === '0' || /rate limit|abuse/i.test(message)))) {
    const waitMs = after ? Number(after) * 1000 : left === '0' ? Number(reset) * 1000 - nowMs : NaN;
    return new ForgeError('limited', text, waitMs > 0 ? waitMs : GUESSED_WAIT_MS);
  }
  const kind = status >= 500 ? 'unavailable' : status === 404 ? 'not_found' : 'refused';
  return new ForgeError(kind, text, undefined, status);
}

/** For `catch`, where "there is none" is an answer. */
export function unlessMissing(error: unknown): undefined {
  if (error instanceof ForgeError && error.kind === 'not_found') return undefined;
  throw error;
}

/** For `catch`, where a forge may keep the answer to itself. A failure that can pass is still thrown. */
export function unlessForbidden(error: unknown): undefined {
  return error instanceof ForgeError && error.kind === 'refused' ? undefined : unlessMissing(error);
}
