import { inboxOf } from '@andon/protocol';
import { jetstream, type JetStreamClient } from '@nats-io/jetstream';
import {
  connect,
  headers,
  RequestError,
  TimeoutError,
  type MsgHdrs,
  type NatsConnection,
} from '@nats-io/transport-node';
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { connectionOptionsOf } from './address';
import { log } from './log';

const REQUEST_TIMEOUT_MS = 10_000;
/** With two missed answers allowed, a server that froze is left for another within half a minute. */
const PING_MS = 10_000;
/** Room for a subject, headers and the wrapping of a message. */
const HEADROOM_BYTES = 1024;
/** After a server's restart, the other services may take this much longer to be back on it. */
const REJOIN_MS = 3000;
const RETRY_MS = 100;
const PROBE_MS = 5000;

/** While a replica works on a request that has this header, it answers on `<subject>.<the header's value>`. */
export const PROBE_HEADER = 'Andon-Probe';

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
  /** Infinite while the connection is lost. */
  private reconnectedAtMs = 0;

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
    void bus.followStatus(name);
    return bus;
  }

  /** The largest content that the server takes in one message. */
  get mostBytes(): number {
    return (this.connection.info?.max_payload ?? Infinity) - HEADROOM_BYTES;
  }

  /** Asks another service. Throws when nobody answers in time or the handler fails. */
  async ask<Answer>(
    subject: string,
    message: unknown,
    timeoutMs = REQUEST_TIMEOUT_MS,
    extra?: MsgHdrs,
  ): Promise<Answer> {
    const startMs = Date.now();
    for (let waitedMs = 0; waitedMs < Math.min(timeoutMs, REQUEST_TIMEOUT_MS); waitedMs = Date.now() - startMs) {
      // The client would drop a request that is made while it reconnects, and then wait for the answer.
      if (this.reconnectedAtMs !== Infinity || this.connection.isClosed()) {
        try {
          const options = { timeout: timeoutMs - waitedMs, headers: extra };
          const reply = (await this.connection.request(subject, bytesOf(message), options)).json<Reply>();
          if ('error' in reply) throw new RemoteError(subject, { message: reply.error, refusal: reply.refusal });
          return reply.value as Answer;
        } catch (error) {
          const unheard = error instanceof RequestError && error.isNoResponders();
          if (!unheard || Date.now() > this.reconnectedAtMs + REJOIN_MS) throw error;
        }
      }
      await sleep(RETRY_MS);
    }
    throw new TimeoutError();
  }

  /** For an answer that may take minutes. It gives up as soon as no replica is working on the request any more. */
  askAndProbe<Answer>(subject: string, message: unknown, timeoutMs?: number, probeMs = PROBE_MS): Promise<Answer> {
    const [id, extra, done] = [randomUUID(), headers(), new AbortController()];
    extra.set(PROBE_HEADER, id);
    const probe = (): Promise<unknown> =>
      sleep(probeMs, undefined, { signal: done.signal }).then(() => this.ask(`${subject}.${id}`, {}));
    // One miss may be a busy replica that has not read the request yet.
    const untilDropped = async (): Promise<never> => {
      for (;;) await probe().catch(probe);
    };
    return Promise.race([this.ask<Answer>(subject, message, timeoutMs, extra), untilDropped()]).finally(() =>
      done.abort(),
    );
  }

  close(): Promise<void> {
    Bus.open.delete(this);
    return this.connection.close();
  }

  private async followStatus(service: string): Promise<void> {
    for await (const status of this.connection.status()) {
      // The server refuses a publication in silence, as far as its sender can tell. Only this shows it.
      if (status.type === 'error') log.error({ service }, `NATS refused: ${status.error.message}`);
      if (status.type === 'disconnect') {
        this.reconnectedAtMs = Infinity;
        log.warn({ service, server: status.server }, 'Lost the connection to NATS');
      } else if (status.type === 'reconnect') {
        this.reconnectedAtMs = Date.now();
        log.info({ service, server: status.server }, 'Connected to NATS again');
      }
    }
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
