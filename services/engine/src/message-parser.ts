import { log, poisonOf, type Question } from '@andon/bus';
import type { Poison } from '@andon/protocol';
import { Injectable } from '@nestjs/common';
import { RpcException } from '@nestjs/microservices';
import type { ZodType } from 'zod';
import { ENGINE, record } from './operations';
import { RunLog } from './run-log';

const WINDOW_MS = 60_000;
/** The log can never be cleared, so a faulty sender must not fill it. */
const MAX_PER_WINDOW = 60;

/** Makes a message that nobody can read an event in the stream `bus`. */
@Injectable()
export class MessageParser {
  private readonly recent = new Map<string, Promise<void>>();
  private windowEndMs = 0;

  constructor(private readonly runs: RunLog) {}

  /** Gives the message, or records it and throws. */
  async parse<Message>(schema: ZodType<Message>, message: unknown, { subject, data }: Question): Promise<Message> {
    const parsed = schema.safeParse(message);
    if (parsed.success) return parsed.data;
    await this.recordUnreadable(subject, poisonOf(data));
    const [{ path, code } = { path: [], code: '' }] = parsed.error.issues;
    throw new RpcException(`The message cannot be read (${code} at "${path.join('.')}").`);
  }

  async recordUnreadable(subject: string, poison: Poison): Promise<void> {
    log.warn({ subject, ...poison }, 'A message could not be read');
    if (Date.now() > this.windowEndMs) {
      this.recent.clear();
      this.windowEndMs = Date.now() + WINDOW_MS;
    }
    const key = `${subject} ${poison.sha256}`;
    if (!this.recent.has(key) && this.recent.size < MAX_PER_WINDOW) {
      const data = { subject, ...poison };
      const recording = this.runs.submit(record({ stream: 'bus', type: 'message.refused', actor: ENGINE, data }));
      this.recent.set(key, recording);
      recording.catch(() => this.recent.delete(key));
    }
    await this.recent.get(key);
  }
}
