import { inboxOf } from '@andon/protocol';
import { jetstream, type JetStreamClient } from '@nats-io/jetstream';
import { connect, type NatsConnection } from '@nats-io/transport-node';
import { connectionOptionsOf } from './address';
import { log } from './log';

const REQUEST_TIMEOUT_MS = 10_000;
/** With two missed answers allowed, a server that froze is left for another within half a minute. */
const PING_MS = 10_000;
/** Room for a subject, headers and the wrapping of a message. */
const HEADROOM_BYTES = 1024;

/** What a handler threw. With `refusal`, the message is meant for a person. */
export interface Fault {
  message: string;
  refusal?: { kind: string; code: string };
}

export type Reply = { value: unknown } | { error: string; refusal?: Fault['refusal'] };

export class RemoteError extends Error {
  constructor(
    subject: string,
    readonly fault: Fault,
  ) {
    super(`${subject} failed: ${fault.message}`);
  }
}

/** A Buffer comes from a pool, where the client would allocate memory for each string. */
export const bytesOf = (message: unknown): Buffer => Buffer.from(JSON.stringify(message));

/** One service's connection to NATS. */
export class Bus {
  /** This process's connections, until their services close them. */
  static readonly open = new Set<Bus>();
  readonly jetStream: JetStreamClient;

  private constructor(readonly connection: NatsConnection) {
    this.jetStream = jetstream(connection);
  }

  static async connect(natsUrl: string, name: string): Promise<Bus> {
    const connection = await connect({
      ...connectionOptionsOf(natsUrl),
      name,
      inboxPrefix: inboxOf(name),
      maxReconnectAttempts: -1,
      reconnectTimeWait: 500,
      pingInterval: PING_MS,
      // Else the client takes two stack traces for every request.
      noAsyncTraces: true,
    });
    const bus = new Bus(connection);
    Bus.open.add(bus);
    void logTrouble(connection, name);
    return bus;
  }

  /** The largest content that the server takes in one message. */
  get mostBytes(): number {
    return (this.connection.info?.max_payload ?? Infinity) - HEADROOM_BYTES;
  }

  /** Asks another service. Throws when nobody answers in time or the handler fails. */
  async ask<Answer>(subject: string, message: unknown, timeoutMs = REQUEST_TIMEOUT_MS): Promise<Answer> {
    const response = await this.connection.request(subject, bytesOf(message), { timeout: timeoutMs });
    const reply = response.json<Reply>();
    if ('error' in reply) throw new RemoteError(subject, { message: reply.error, refusal: reply.refusal });
    return reply.value as Answer;
  }

  close(): Promise<void> {
    Bus.open.delete(this);
    return this.connection.close();
  }
}

/** The server refuses a publication in silence, as far as its sender can tell. Only this shows it. */
async function logTrouble(connection: NatsConnection, service: string): Promise<void> {
  for await (const status of connection.status()) {
    if (status.type === 'error') log.error({ service }, `NATS refused: ${status.error.message}`);
    if (status.type === 'disconnect') log.warn({ service, server: status.server }, 'Lost the connection to NATS');
    if (status.type === 'reconnect') log.info({ service, server: status.server }, 'Connected to NATS again');
  }
}

/** Gives the server's version, and throws unless it has JetStream. */
export async function checkBus(natsUrl: string): Promise<string> {
  // A client that reconnects would hide a refused certificate behind a long wait.
  const connection = await connect({ ...connectionOptionsOf(natsUrl), name: 'doctor', reconnect: false });
  const { info } = connection;
  await connection.close();
  if (!info?.jetstream) throw new Error('The NATS server has JetStream off. Start it with --jetstream.');
  return info.version;
}
