import { Bus, ensureStreams, Pulse } from '@andon/bus';
import { subjects, type EventView, type Work } from '@andon/protocol';
import { openStep, type Run, type StepService } from '@andon/run';
import { Database, type Sql } from '@andon/store';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';

const BATCH = 200;

export interface Message {
  subject: string;
  /** JetStream drops a repeat of it within the stream's duplicate window. */
  id: string;
  payload: string;
}

/** `seq` is the run's when the step began to wait, so that a step that waits again is not taken for a repeat. */
export function workMessage(service: StepService, work: Work, seq: number): Message {
  return { subject: subjects.work(service), id: `${work.runId}:${seq}`, payload: JSON.stringify(work) };
}

function cloudEventMessage(event: EventView): Message {
  const id = `${event.stream}:${event.seq}`;
  const cloudEvent = {
    specversion: '1.0',
    id,
    source: `/andon/${event.stream}`,
    type: `andon.${event.type}`,
    time: event.at,
    datacontenttype: 'application/json',
    data: event,
  };
  return { subject: subjects.event(event.stream, event.type), id, payload: JSON.stringify(cloudEvent) };
}

/** Messages wait in PostgreSQL until JetStream has acknowledged them, and leave in the order they were committed. */
@Injectable()
export class Outbox implements OnModuleInit, OnModuleDestroy {
  private readonly pulse = new Pulse('Relaying the outbox', 1000, () => this.relay());

  constructor(
    private readonly database: Database,
    private readonly bus: Bus,
  ) {}

  async onModuleInit(): Promise<void> {
    await ensureStreams(this.bus);
    this.pulse.start();
  }

  onModuleDestroy(): Promise<void> {
    return this.pulse.stop();
  }

  async add(sql: Sql, run: Run | undefined, events: readonly EventView[]): Promise<void> {
    const messages = events.map(cloudEventMessage);
    const step = run && openStep(run);
    if (step && !step.lease && !run.pause)
      messages.push(workMessage(step.service, { runId: run.id, step: step.step }, run.seq));
    await sql.rows(
      'INSERT INTO outbox (subject, message_id, payload) SELECT * FROM unnest($1::text[], $2::text[], $3::text[])',
      (['subject', 'id', 'payload'] as const).map((field) => messages.map((message) => message[field])),
    );
  }

  flush(): void {
    this.pulse.wake();
  }

  async publish(messages: readonly Message[]): Promise<void> {
    try {
      await Promise.all(
        messages.map(({ subject, payload, id }) => this.bus.jetStream.publish(subject, payload, { msgID: id })),
      );
    } catch (error) {
      await ensureStreams(this.bus);
      throw error;
    }
  }

  private relay(): Promise<void> {
    return this.database.exclusively('outbox', async (sql) => {
      // If this commit is lost, the messages go out once more, which every reader allows for.
      await sql.rows('SET LOCAL synchronous_commit = off');
      const messages = await sql.rows<Message>(
        `WITH taken AS (DELETE FROM outbox WHERE id IN (SELECT id FROM outbox ORDER BY id LIMIT $1) RETURNING *)
         SELECT subject, message_id AS id, payload FROM taken ORDER BY taken.id`,
        [BATCH],
      );
      await this.publish(messages);
      if (messages.length === BATCH) this.flush();
    });
  }
}
