import type { Envelope } from '@andon/audit';
import { EXIT, messageOf, Refusal } from '@andon/home';
import * as protocol from '@andon/protocol';
import { hashSchema } from '@andon/run';
import type { IncomingMessage } from 'node:http';
import { json } from 'node:stream/consumers';
import { z } from 'zod';
import { ApiClient, type ApiRequest, type Method, type Query, type ReplySchema, SLOW, urlOf } from './core';
import { type HttpRequest, send } from './transport';

/** The API is unreachable or overloaded, and the same request may succeed later. */
export class ApiOutage extends Refusal {
  constructor(code: string, message: string) {
    super(code, message, EXIT.failed);
  }
}

export const isPurged = (error: unknown): error is Refusal => error instanceof Refusal && error.code === 'purged';

const TIMEOUT_MS = 60_000;

/** The client for Node. It sends a token, validates replies, streams artifacts, and fails with a `Refusal`. */
export class Api extends ApiClient {
  constructor(
    url: string,
    private readonly token: string,
    /** For a remote API. This home's own is never reached through a proxy, whatever address it listens on. */
    private readonly env?: NodeJS.ProcessEnv,
  ) {
    super(url);
  }

  async put(content: Uint8Array | AsyncIterable<Uint8Array>): Promise<string> {
    // Content that cannot be read also breaks the request, and is not the API's fault.
    let unreadable: unknown;
    async function* body(): AsyncIterable<Uint8Array> {
      try {
        for await (const chunk of content instanceof Uint8Array ? [content] : content) yield chunk;
      } catch (error) {
        unreadable = error;
        throw error;
      }
    }
    const upload = { body: body(), headers: { 'content-type': 'application/octet-stream' } };
    try {
      return (await this.parse(z.object({ hash: hashSchema }), await this.call('POST', 'artifacts', upload))).hash;
    } catch (error) {
      throw unreadable ?? error;
    }
  }

  async *read(hash: string): AsyncIterable<Uint8Array> {
    const response = await this.call('GET', `artifacts/${hash}`, {});
    try {
      yield* response;
    } catch (error) {
      throw this.unreachable(error);
    }
  }

  /** An artifact for a person to read. Purged content gives a notice. */
  async *readOrNotice(hash: string): AsyncIterable<Uint8Array> {
    try {
      yield* this.read(hash);
    } catch (error) {
      if (!isPurged(error)) throw error;
      yield Buffer.from(`[${error.message}]\n`);
    }
  }

  /** The server may first have a large backlog to sign, or a whole log to search. */
  async *download(path: 'audit/export' | 'audit/events/download', query: Query = {}): AsyncIterable<Buffer> {
    const response = await this.call('GET', urlOf(path, query), SLOW);
    try {
      yield* response;
    } catch (error) {
      throw new Refusal('cut_short', `The download broke off (${messageOf(error)}). Run it again.`, EXIT.failed);
    }
  }

  async attestation(subject: 'runs' | 'commits', id: string): Promise<Envelope> {
    const { envelopeSchema } = await import('@andon/audit');
    return this.get(() => envelopeSchema, `${subject}/${id}/attestation`);
  }

  async checkpoint(): Promise<{ checkpoint: Envelope }> {
    const { envelopeSchema } = await import('@andon/audit');
    return this.get(() => z.object({ checkpoint: envelopeSchema }), 'audit/checkpoint');
  }

  protected async request<T>(schema: ReplySchema<T>, { method, path, body, ...options }: ApiRequest): Promise<T> {
    const bytes = body && Buffer.from(JSON.stringify(body));
    const described = bytes && { 'content-type': 'application/json', 'content-length': String(bytes.length) };
    const headers = { ...options.headers, ...described };
    return this.parse(schema(protocol), await this.call(method, path, { ...options, headers, body: bytes && [bytes] }));
  }

  private async call(method: Method, path: string, given: Partial<HttpRequest>): Promise<IncomingMessage> {
    const headers = { ...given.headers, authorization: `Bearer ${this.token}` };
    const request = { timeoutMs: TIMEOUT_MS, ...given, method, headers, env: this.env };
    const response = await send(new URL(`${this.url}/api/${path}`), request).catch((error: unknown) => {
      throw this.unreachable(error);
    });
    const status = response.statusCode ?? 0;
    if (status < 300) return response;

    const { data } = protocol.errorViewSchema.safeParse(await json(response).catch(() => undefined));
    if (status >= 500 || status === 429)
      throw new ApiOutage(data?.code ?? 'api_failed', data?.message ?? `${this.url} answered ${status}.`);
    if (status === 401) {
      const remedy = 'It may have expired or been revoked. Set ANDON_TOKEN to one from `andon token create`.';
      throw new Refusal('unauthorized', `${this.url} refused the token. ${remedy}`);
    }
    throw data ? new Refusal(data.code, data.message) : this.mismatch();
  }

  private async parse<T>(schema: z.ZodType<T>, response: IncomingMessage): Promise<T> {
    const body = await json(response).catch((error: unknown) => {
      throw error instanceof SyntaxError ? this.mismatch() : this.unreachable(error);
    });
    const result = schema.safeParse(body);
    if (!result.success) throw this.mismatch();
    return result.data;
  }

  private unreachable(error: unknown): Refusal {
    if (error instanceof Refusal) return error;
    const message = `Andon's API at ${this.url} cannot be reached (${messageOf(error)}). \`andon doctor\` says more.`;
    return new ApiOutage('api_unreachable', message);
  }

  private mismatch(): Refusal {
    const message = `${this.url} gave an answer that this version of Andon does not understand. Check ANDON_URL, and the version there.`;
    return new Refusal('api_mismatch', message);
  }
}
