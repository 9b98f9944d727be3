import { jetstream, type JetStreamClient } from '@nats-io/jetstream';
import { connect, type NatsConnection } from '@nats-io/transport-node';

const REQUEST_TIMEOUT_MS = 10_000;

export type Reply = { value: unknown } | { error: string };

/** One service's connection to NATS. */
export class Bus {
  readonly jetStream: JetStreamClient;

  private constructor(readonly connection: NatsConnection) {
    this.jetStream = jetstream(connection);
  }

  static async connect(natsUrl: string, name: string): Promise<Bus> {
    const url = new URL(natsUrl);
    const [user, pass] = [url.username, url.password].map(decodeURIComponent);
    const connection = await connect({
      name,
      servers: url.host,
      ...(pass ? { user, pass } : { token: user || undefined }),
      tls: url.protocol === 'tls:' ? {} : undefined,
      maxReconnectAttempts: -1,
      reconnectTimeWait: 500,
    });
    return new Bus(connection);
  }

  /** Asks the engine. Throws when nobody answers in time or the handler fails. */
  async ask<Answer>(subject: string, message: unknown): Promise<Answer> {
    const response = await this.connection.request(subject, JSON.stringify(message), { timeout: REQUEST_TIMEOUT_MS });
    const reply = response.json<Reply>();
    if ('error' in reply) throw new Error(`${subject} failed: ${reply.error}`);
    return reply.value as Answer;
  }

  close(): Promise<void> {
    return this.connection.close();
  }
}

/** Gives the server's version, and throws unless it has JetStream. */
export async function checkBus(natsUrl: string): Promise<string> {
  const bus = await Bus.connect(natsUrl, 'doctor');
  const { info } = bus.connection;
  await bus.close();
  if (!info?.jetstream) throw new Error('The NATS server has JetStream off. Start it with --jetstream.');
  return info.version;
}
