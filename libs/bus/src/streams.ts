import { subjects } from '@andon/protocol';
import { stepServiceSchema } from '@andon/run';
import {
  AckPolicy,
  DiscardPolicy,
  JetStreamApiCodes,
  JetStreamApiError,
  RetentionPolicy,
  type ConsumerInfo,
  type JetStreamManager,
  type StreamConfig,
  type StreamInfo,
} from '@nats-io/jetstream';
import { nanos } from '@nats-io/transport-node';
import type { Bus } from './bus';

const DAY_MS = 86_400_000;
export const WORK_STREAM = 'ANDON_WORK';
export const EVENT_STREAM = 'ANDON_EVENTS';
export const CHECKPOINT_STREAM = 'ANDON_CHECKPOINT';

/** JetStream's codes for too little storage: on one server, and on the servers of a cluster. */
const NO_STORAGE = [10047, 10005];

type Stream = Partial<StreamConfig> & { name: string };

const STREAMS: Stream[] = [
  {
    name: WORK_STREAM,
    subjects: [subjects.work('*')],
    retention: RetentionPolicy.Workqueue,
    max_age: nanos(DAY_MS),
    duplicate_window: nanos(30_000),
  },
  { name: EVENT_STREAM, subjects: ['andon.events.>'], max_age: nanos(7 * DAY_MS), max_bytes: 256 * 2 ** 20 },
  { name: CHECKPOINT_STREAM, subjects: [subjects.checkpoints], max_msgs: 1 },
];

/** How many servers of a NATS cluster keep each stream. Unset, a stream keeps the number that it has. */
export function streamReplicasOf({ ANDON_STREAM_REPLICAS: given }: NodeJS.ProcessEnv): number | undefined {
  if (!given?.trim()) return undefined;
  if (/^\s*[1-5]\s*$/.test(given)) return Number(given);
  throw new Error(`ANDON_STREAM_REPLICAS is "${given}". Set it to a whole number from 1 to 5; 3 suits most clusters.`);
}

/** A server reserves all of `max_bytes`, so one with a small disk gets a stream that keeps fewer events. */
function addStream(streams: JetStreamManager['streams'], stream: Stream): Promise<StreamInfo> {
  return streams.add(stream).catch((error: unknown) => {
    const max_bytes = (stream.max_bytes ?? 0) / 4;
    if (!(error instanceof JetStreamApiError && NO_STORAGE.includes(error.code)) || max_bytes < 2 ** 20) throw error;
    return addStream(streams, { ...stream, max_bytes });
  });
}

async function ensureStream({ streams }: JetStreamManager, stream: Stream, replicas?: number): Promise<void> {
  const { config } = await streams.info(stream.name).catch((error: unknown) => {
    if (!(error instanceof JetStreamApiError && error.code === JetStreamApiCodes.StreamNotFound)) throw error;
    return addStream(streams, { ...stream, num_replicas: replicas ?? 1 });
  });
  if (replicas && config.num_replicas !== replicas) await streams.update(stream.name, { num_replicas: replicas });
}

/**
 * Drops the oldest tenth of the events once their stream is nine tenths full. At the limit the server would drop one for
 * each that comes, which triples its work.
 */
export async function trimEvents(bus: Bus): Promise<void> {
  const { streams } = await bus.jetStream.jetstreamManager(false);
  const { config, state } = await streams.info(EVENT_STREAM);
  const mayDrop = config.max_bytes > 0 && config.discard === DiscardPolicy.Old && !config.deny_purge;
  if (mayDrop && state.bytes > 0.9 * config.max_bytes)
    await streams.purge(EVENT_STREAM, { seq: state.first_seq + Math.floor(state.messages / 10) });
}

/**
 * A full disk can cost the empty work stream its sequence number. It then counts from 1 again, and a consumer that
 * remembers a higher number delivers nothing until the stream has caught up.
 */
async function workConsumers(manager: JetStreamManager): Promise<{ working: ConsumerInfo[]; stuck: ConsumerInfo[] }> {
  const all = await manager.consumers.list(WORK_STREAM).next();
  // Read last, so that no sound consumer can be ahead of it.
  const { state } = await manager.streams.info(WORK_STREAM);
  const stuck = all.filter(({ delivered }) => delivered.stream_seq > state.last_seq);
  return { working: all.filter((consumer) => !stuck.includes(consumer)), stuck };
}

/** How many pointers each service has in its queue, acknowledged by nobody yet. A missing or stuck consumer is left out. */
export async function queuedPointers(bus: Bus): Promise<Map<string, number>> {
  const { working } = await workConsumers(await bus.jetStream.jetstreamManager(false));
  return new Map(working.map(({ name, num_pending, num_ack_pending }) => [name, num_pending + num_ack_pending]));
}

/**
 * Creates the streams, and the durable consumer that all replicas of a step service share, where they are missing, as
 * after a wipe. What an operator has tuned stays as it is. Only the engine has the right to call it: whoever may
 * create a stream can have it republish on any subject.
 */
export async function ensureStreams(bus: Bus, replicas?: number): Promise<void> {
  if (replicas && replicas > 1 && !bus.connection.info?.cluster) {
    throw new Error(`ANDON_STREAM_REPLICAS is ${replicas}, but the NATS server is not part of a cluster. Unset it.`);
  }
  const manager = await bus.jetStream.jetstreamManager();
  for (const stream of STREAMS) await ensureStream(manager, stream, replicas);
  const { working, stuck } = await workConsumers(manager);
  for (const { name } of stuck) await manager.consumers.delete(WORK_STREAM, name);
  for (const service of stepServiceSchema.options.filter(
    (name) => !working.some((consumer) => consumer.name === name),
  )) {
    await manager.consumers.add(WORK_STREAM, {
      durable_name: service,
      filter_subject: subjects.work(service),
      ack_policy: AckPolicy.Explicit,
      ack_wait: nanos(5000),
    });
  }
}
