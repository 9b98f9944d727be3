import { fetch, type Dispatcher } from 'undici';
import { type Access, causeOf, DROPPED_CONNECTION } from '../service-error';
import type { Json } from '../json';

/** A model's service, and how to say what is wrong with its settings. */
export interface Upstream extends Access {
  baseUrl: string;
  /** With the credential. */
  headers: Record<string, string>;
  /** False for a service that refuses a limit on the reply. */
  takesOutputLimit?: boolean;
}

export interface Received {
  /** Unset when no reply began. */
  status?: number;
  headers?: { get(name: string): string | null };
  body: string;
  /** Why the reply is not whole. */
  broke?: 'silence' | 'unreachable' | 'dropped';
  cause?: string;
}

const MAX_REPLY_CHARACTERS = 64 * 1024 * 1024;
const TURN_STATE = 'x-codex-turn-state';

/** OpenAI's service sends this header as a turn begins, and routes the turn's later requests by it. */
export type TurnState = { [TURN_STATE]?: string };

export function turnStateIn(read: (name: string) => string | string[] | null | undefined): TurnState {
  const state = read(TURN_STATE);
  return state ? { [TURN_STATE]: String(state) } : {};
}

/** Reads a whole reply, or as much of it as came. */
export async function post(
  url: string,
  request: { headers: Record<string, string>; body: Json; dispatcher: Dispatcher; signal: AbortSignal },
  idleTimeoutMs: number,
): Promise<Received> {
  const silence = new AbortController();
  const idle = setTimeout(() => silence.abort(), idleTimeoutMs);
  const received: Received = { body: '' };
  try {
    const response = await fetch(url, {
      ...{ method: 'POST', redirect: 'manual', dispatcher: request.dispatcher, body: JSON.stringify(request.body) },
      headers: { ...request.headers, 'content-type': 'application/json' },
      signal: AbortSignal.any([request.signal, silence.signal]),
    });
    Object.assign(received, { status: response.status, headers: response.headers });
    for await (const text of response.body?.pipeThrough(new TextDecoderStream()) ?? []) {
      idle.refresh();
      received.body += text;
      if (received.body.length > MAX_REPLY_CHARACTERS)
        return { ...received, broke: 'dropped', cause: 'it is too long' };
    }
    return received;
  } catch (error) {
    const cause = causeOf(error);
    const wasSent = received.status !== undefined || request.signal.aborted || DROPPED_CONNECTION.test(cause);
    return { ...received, cause, broke: silence.signal.aborted ? 'silence' : wasSent ? 'dropped' : 'unreachable' };
  } finally {
    clearTimeout(idle);
  }
}
