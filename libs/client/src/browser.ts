import type { ErrorView } from '@andon/protocol';
import { ApiClient, type ApiRequest, type ReplySchema } from './core';

export { isActive, type Query, urlOf, workedMs } from './core';

/** A connection can die without a word, as when a laptop sleeps. */
export const READ_TIMEOUT_MS = 30_000;

/** The API answered with a status of 400 or above. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly code?: string,
  ) {
    super(message);
  }

  /** Whether asking again would get the same answer. */
  get isFinal(): boolean {
    return this.status < 500 && this.status !== 429;
  }
}

export interface BrowserSession {
  /** Sent with every request, beside the cookie. */
  headers(): Record<string, string>;
  onError(error: ApiError): void;
}

/** For a page that Andon serves. Page and API are of one release, so replies are not validated. */
export class BrowserApi extends ApiClient {
  constructor(
    private readonly session: BrowserSession,
    private readonly signal?: AbortSignal,
  ) {
    super('');
  }

  /** A client whose requests end when `signal` aborts. */
  until(signal: AbortSignal): BrowserApi {
    return new BrowserApi(this.session, signal);
  }

  /** For what is not JSON, such as an artifact. `url` starts with `/api/`. */
  async fetch(url: string, init: RequestInit & { headers?: Record<string, string> } = {}): Promise<Response> {
    const headers = { ...init.headers, ...this.session.headers() };
    const response = await fetch(url, { signal: this.signal, ...init, headers }).catch((cause: unknown) => {
      throw new Error('Andon does not answer. `andon status` shows whether it runs.', { cause });
    });
    if (response.ok) return response;
    // A proxy in between answers with a page of its own.
    const { code, message } = (await response.json().catch(() => ({}))) as Partial<ErrorView>;
    const error = new ApiError(response.status, message ?? `The server answered with status ${response.status}.`, code);
    this.session.onError(error);
    throw error;
  }

  protected async request<T>(_: ReplySchema<T>, { method, path, body, headers }: ApiRequest): Promise<T> {
    const signals = [this.signal ?? [], method === 'GET' ? AbortSignal.timeout(READ_TIMEOUT_MS) : []].flat();
    const json = body && { headers: { ...headers, 'content-type': 'application/json' }, body: JSON.stringify(body) };
    const response = await this.fetch(`/api/${path}`, { method, headers, ...json, signal: AbortSignal.any(signals) });
    return response.json() as Promise<T>;
  }
}
