import { fetch, type Dispatcher } from 'undici';
import type { Access } from '../service-error';
import type { Json } from './wire-format';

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

function causeOf(error: unknown): string {
  const { cause, code, message } = error as NodeJS.ErrnoException;
  return cause ? causeOf(cause) : `${code ?? ''} ${message}`;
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
    const wasSent = received.status !== undefined || request.signal.aborted || /UND_ERR_SOCKET|ECONNRESET/.test(cause);
    return { ...received, cause, broke: silence.signal.aborted ? 'silence' : wasSent ? 'dropped' : 'unreachable' };
  } finally {
    clearTimeout(idle);
  }
}
