import { EXIT, messageOf, Refusal } from '@andon/home';
import * as http from '@andon/protocol';
import { hashSchema } from '@andon/run';
import type { IncomingMessage } from 'node:http';
import { json } from 'node:stream/consumers';
import { z } from 'zod';
import { type Call, send } from './transport';

/** The API is away or unwell, and the same request may succeed later. */
export class ApiOutage extends Refusal {
  constructor(code: string, message: string) {
    super(code, message, EXIT.failed);
  }
}

type Query = Record<string, string | number | undefined>;
const SILENCE_MS = 60_000;
/** Cloning a large repository takes a while, and the API says nothing until it is done. */
const CLONE_MS = 30 * 60_000;

export class Api {
  constructor(
    readonly url: string,
    private readonly token: string,
    /** For a remote API. This home's own is never reached through a proxy, whatever address it listens on. */
    private readonly env?: NodeJS.ProcessEnv,
  ) {}

  status(): Promise<http.FleetStatus> {
    return this.parse(http.fleetStatusSchema, this.call('GET', 'status', { silenceMs: 10_000 }));
  }

  runs(query: { status?: string; limit?: number; prefix?: string }): Promise<http.RunSummary[]> {
    return this.get(z.array(http.runSummarySchema), 'runs', query);
  }

  run(id: string, query: { after?: number; waitMs?: number } = {}): Promise<http.RunView> {
    return this.get(http.runViewSchema, `runs/${id}`, query);
  }

  events(query: { run?: string; after?: string; waitMs?: number }): Promise<http.EventPage> {
    return this.get(http.eventPageSchema, 'events', query);
  }

  knownBases(key: string): Promise<http.KnownBases> {
    return this.get(http.knownBasesSchema, `repositories/${key}/bases`, {});
  }

  start(request: http.StartRequest, key?: string): Promise<http.RunView> {
    return this.post('runs', request, key);
  }

  startTicket(request: http.TicketRequest, key: string): Promise<http.RunView> {
    return this.post('tickets', request, key, CLONE_MS);
  }

  answer(id: string, text: string, allow: boolean, key?: string): Promise<http.RunView> {
    return this.post(`runs/${id}/answer`, { text, allow }, key);
  }

  retry(id: string, request: http.RetryRequest, key?: string): Promise<http.RunView> {
    return this.post(`runs/${id}/retry`, request, key);
  }

  cancel(id: string): Promise<http.RunView> {
    return this.post(`runs/${id}/cancel`, {});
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
    const call = { body: body(), headers: { 'content-type': 'application/octet-stream' } };
    try {
      return (await this.parse(z.object({ hash: hashSchema }), this.call('POST', 'artifacts', call))).hash;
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

  get<T>(schema: z.ZodType<T>, path: string, query: Query): Promise<T> {
    const search = new URLSearchParams();
    for (const [name, value] of Object.entries(query)) if (value !== undefined) search.set(name, String(value));
    return this.parse(schema, this.call('GET', `${path}?${search.toString()}`, {}));
  }

  private post(path: string, request: object, key?: string, silenceMs?: number): Promise<http.RunView> {
    return this.send(
      http.runViewSchema,
      'POST',
      path,
      request,
      silenceMs,
      key ? { [http.IDEMPOTENCY_HEADER]: key } : {},
    );
  }

  send<T>(
    schema: z.ZodType<T>,
    method: Call['method'],
    path: string,
    request: object,
    silenceMs = SILENCE_MS,
    headers: Call['headers'] = {},
  ): Promise<T> {
    const body = Buffer.from(JSON.stringify(request));
    // Node sends a DELETE's body without saying how long it is, which a server takes for a second, broken request.
    const all = { ...headers, 'content-type': 'application/json', 'content-length': String(body.length) };
    return this.parse(schema, this.call(method, path, { body: [body], silenceMs, headers: all }));
  }

  async call(method: Call['method'], path: string, call: Partial<Call>): Promise<IncomingMessage> {
    const headers = { ...call.headers, authorization: `Bearer ${this.token}` };
    const url = new URL(`${this.url}/api/${path}`);
    const response = await send(url, { silenceMs: SILENCE_MS, ...call, method, headers, env: this.env }).catch(
      (error: unknown) => {
        throw this.unreachable(error);
      },
    );
    const status = response.statusCode ?? 0;
    if (status < 300) return response;

    const { data } = http.errorViewSchema.safeParse(await json(response).catch(() => undefined));
    if (status >= 500 || status === 429)
      throw new ApiOutage(data?.code ?? 'api_failed', data?.message ?? `${this.url} answered ${status}.`);
    if (status === 401) {
      const remedy = 'It may have expired or been revoked. Set ANDON_TOKEN to one from `andon token create`.';
      throw new Refusal('unauthorized', `${this.url} refused the token. ${remedy}`);
    }
    throw data ? new Refusal(data.code, data.message) : this.stranger();
  }

  private async parse<T>(schema: z.ZodType<T>, response: Promise<IncomingMessage>): Promise<T> {
    const body = await json(await response).catch((error: unknown) => {
      throw error instanceof SyntaxError ? this.stranger() : this.unreachable(error);
    });
    const result = schema.safeParse(body);
    if (!result.success) throw this.stranger();
    return result.data;
  }

  private unreachable(error: unknown): Refusal {
    if (error instanceof Refusal) return error;
    const message = `Andon's API at ${this.url} cannot be reached (${messageOf(error)}). \`andon doctor\` says more.`;
    return new ApiOutage('api_unreachable', message);
  }

  private stranger(): Refusal {
    const message = `${this.url} does not answer as this version of Andon does. Check ANDON_URL, and the version there.`;
    return new Refusal('api_mismatch', message);
  }
}
