import { subjects } from '@andon/protocol';
import {
  AckPolicy,
  JetStreamApiCodes,
  JetStreamApiError,
  RetentionPolicy,
  type Consumer,
  type StreamConfig,
} from '@nats-io/jetstream';
import { nanos } from '@nats-io/transport-node';
import type { Bus } from './bus';

const DAY_MS = 86_400_000;
const WORK = 'ANDON_WORK';

const STREAMS: (Partial<StreamConfig> & { name: string })[] = [
  {
    name: WORK,
    subjects: [subjects.work('*')],
    retention: RetentionPolicy.Workqueue,
    max_age: nanos(DAY_MS),
    duplicate_window: nanos(30_000),
  },
  { name: 'ANDON_EVENTS', subjects: ['andon.events.>'], max_age: nanos(7 * DAY_MS), max_bytes: 256 * 2 ** 20 },
];

/** Creates what is missing, as after a wipe. A stream that an operator has tuned stays as it is. */
export async function ensureStreams(bus: Bus): Promise<void> {
  const { streams } = await bus.jetStream.jetstreamManager();
  for (const stream of STREAMS) {
    await streams.info(stream.name).catch((error: unknown) => {
      if (error instanceof JetStreamApiError && error.code === JetStreamApiCodes.StreamNotFound)
        return streams.add(stream);
      throw error;
    });
  }
}

/** The durable consumer that all replicas of one service share. */
export async function workConsumer(bus: Bus, subject: string): Promise<Consumer> {
  await ensureStreams(bus);
  const { consumers } = await bus.jetStream.jetstreamManager();
  const info = await consumers.add(WORK, {
    durable_name: subject.split('.').at(-1),
    filter_subject: subject,
    ack_policy: AckPolicy.Explicit,
    ack_wait: nanos(5000),
  });
  return bus.jetStream.consumers.getConsumerFromInfo(info);
}
