import { Bus } from '@andon/bus';
import { RECORD_TYPES, subjects, type RecordMessage, type RecordType } from '@andon/protocol';
import { TimeoutError } from '@nats-io/transport-node';
import { Injectable } from '@nestjs/common';
import { RequestRefusal } from './refusal';

export const engineUnreachable = (error: Error): never => {
  if (error instanceof TimeoutError) {
    const message =
      'The engine did not answer in time, and may still carry this out. `andon status` shows whether it runs.';
    throw new RequestRefusal('unavailable', 'engine_timeout', message);
  }
  const message = `The engine did not confirm this (${error.message}). \`andon status\` shows whether it runs.`;
  throw new RequestRefusal('unavailable', 'engine_unreachable', message);
};

/** Has the engine append an event outside any run. It resolves once the event is committed. */
@Injectable()
export class Recorder {
  constructor(private readonly bus: Bus) {}

  async record(event: Omit<RecordMessage, 'stream'> & { type: RecordType }): Promise<void> {
    await this.bus.ask(subjects.records, { ...event, stream: RECORD_TYPES[event.type][0] }).catch(engineUnreachable);
  }
}
