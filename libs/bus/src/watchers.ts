import { subjects } from '@andon/protocol';
import type { ConsumerInfo, StreamInfo } from '@nats-io/jetstream';
import type { Msg } from '@nats-io/transport-node';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { bytesOf, type Bus } from './bus';
import { log } from './log';
import { EVENT_STREAM } from './streams';

/** Ends the description of each consumer that a watcher made. */
const DESCRIPTION_SUFFIX = '(watcher)';
const MOST_CONSUMERS = 1000;
const CONSUMER_NOT_FOUND = 10014;
const ANSWER_MS = 5000;

const nameSchema = z.string().regex(/^[^\s.*>]*$/);
const configSchema = z
  .looseObject({
    name: nameSchema.optional(),
    durable_name: nameSchema.optional(),
    description: z.string().optional(),
    deliver_subject: z
      .string()
      .regex(/^(_INBOX\.\S+)?$/, 'A watcher may only have events delivered to a subject below _INBOX.')
      .optional(),
    direct: z.literal(false).optional(),
  })
  // The server reads keys without regard to case, so another spelling would pass the checks above.
  .refine((config) => Object.keys(config).every((key) => /^[a-z_]+$/.test(key)), 'Write each key in lower case.');
const requestSchema = z.object({ stream_name: z.string(), config: configSchema, action: z.string().optional() });

class Forbidden extends Error {}

type Answer<T> = Partial<T> & { error?: { err_code?: number; description?: string } };

const call = async (bus: Bus, api: string, body?: Uint8Array): Promise<Msg> =>
  bus.connection.request(`$JS.API.${api}`, body, { timeout: ANSWER_MS });

async function findConsumer(bus: Bus, name: string | undefined): Promise<ConsumerInfo | undefined> {
  if (!name) return undefined;
  const answer = (await call(bus, `CONSUMER.INFO.${EVENT_STREAM}.${name}`)).json<Answer<ConsumerInfo>>();
  if (answer.error?.err_code === CONSUMER_NOT_FOUND) return undefined;
  if (answer.error) throw new Error(answer.error.description);
  return answer as ConsumerInfo;
}

const isWatchers = ({ config }: ConsumerInfo): boolean => config.description?.endsWith(DESCRIPTION_SUFFIX) === true;
const notWatchers = ({ name }: ConsumerInfo): Forbidden =>
  new Forbidden(`The consumer ${name} is not marked as a watcher's, so a watcher can neither change nor delete it.`);

async function create(bus: Bus, api: string, message: Msg): Promise<Uint8Array> {
  const { data: request, error } = requestSchema.safeParse(JSON.parse(message.string() || 'null'));
  if (!request) throw new Forbidden(z.prettifyError(error));
  const { config } = request;
  const tokens = api.split('.');
  const names = [tokens[tokens.indexOf(EVENT_STREAM) + 1], config.durable_name, config.name].filter(Boolean);
  // The server might go by another of them than the one that is checked here.
  if (new Set(names).size > 1) throw new Forbidden(`The request names several consumers: ${names.join(', ')}.`);
  const existing = await findConsumer(bus, names[0]);
  if (existing && !isWatchers(existing)) {
    // Programs ask for their consumer at each start.
    const present: Record<string, unknown> = { ...existing.config };
    const same = Object.entries(config).every(([key, value]) => !value || isDeepStrictEqual(value, present[key]));
    if (same) return bytesOf(existing);
    throw notWatchers(existing);
  }
  const { state } = (await call(bus, `STREAM.INFO.${EVENT_STREAM}`)).json<Answer<StreamInfo>>();
  if (!existing && state && state.consumer_count >= MOST_CONSUMERS) {
    throw new Forbidden(`The stream has ${MOST_CONSUMERS} consumers. Delete those that are no longer used.`);
  }
  const description = config.description?.endsWith(DESCRIPTION_SUFFIX)
    ? config.description
    : `${config.description ?? ''} ${DESCRIPTION_SUFFIX}`;
  return (await call(bus, api, bytesOf({ ...request, config: { ...config, description: description.trim() } }))).data;
}

async function remove(bus: Bus, api: string): Promise<Uint8Array> {
  const existing = await findConsumer(bus, api.split('.').at(-1));
  if (existing && !isWatchers(existing)) throw notWatchers(existing);
  return (await call(bus, api)).data;
}

async function answerWatcher(bus: Bus, message: Msg): Promise<void> {
  const api = message.subject.slice(subjects.watchers('').length);
  const work = api.startsWith('CONSUMER.DELETE.') ? remove(bus, api) : create(bus, api, message);
  const refusal = (error: Error): Uint8Array =>
    bytesOf({ error: { code: error instanceof Forbidden ? 403 : 503, description: error.message } });
  message.respond(await work.catch(refusal));
}

/**
 * Makes and deletes consumers for watchers, whose requests for that come here and not to JetStream. Permissions see only
 * a request's subject, while its body can have the server deliver events to any subject, such as the one for commands.
 */
export function serveWatchers(bus: Bus): void {
  bus.connection.subscribe(subjects.watchers('>'), {
    queue: 'andon',
    callback: (error, message) =>
      void (error ? Promise.reject(error) : answerWatcher(bus, message)).catch((err: unknown) =>
        log.warn({ err }, 'A watcher got no answer'),
      ),
  });
}
