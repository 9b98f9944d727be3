import { Bus, log } from '@andon/bus';
import { subjects } from '@andon/protocol';
import { Database } from '@andon/store';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { setTimeout as sleep } from 'node:timers/promises';
import { Signer } from './signer';

const EVERY_MS = 5000;
/** However many runs end, checkpoints keep this far apart. */
const LEAST_GAP_MS = 250;

/** Signs within seconds of any event, and at once when a run starts, stops or ends. */
@Injectable()
export class SigningSchedule implements OnModuleInit, OnModuleDestroy {
  private readonly closing = new AbortController();
  private wake = new AbortController();
  private loop?: Promise<void>;
  private complaint?: string;

  constructor(
    private readonly bus: Bus,
    private readonly database: Database,
    private readonly signer: Signer,
  ) {}

  onModuleInit(): void {
    this.bus.connection.subscribe(subjects.event('*', 'run.*'), { callback: () => this.wake.abort() });
    this.loop = this.keepSigning();
  }

  async onModuleDestroy(): Promise<void> {
    this.signer.stopping = true;
    this.closing.abort();
    this.wake.abort();
    await this.loop;
  }

  private async keepSigning(): Promise<void> {
    const rest = (ms: number, { signal }: AbortController): Promise<void> =>
      sleep(ms, undefined, { signal }).catch(() => undefined);
    while (!this.closing.signal.aborted) {
      this.wake = new AbortController();
      await this.signIfBehind();
      await Promise.all([rest(LEAST_GAP_MS, this.closing), rest(EVERY_MS, this.wake)]);
    }
    if (!this.complaint) await this.signIfBehind();
  }

  private async signIfBehind(): Promise<void> {
    try {
      const [end] = await this.database.rows<{ last: number | null }>('SELECT max(position) AS last FROM events');
      if (!this.signer.last || end?.last !== this.signer.last.checkpoint.to.position) await this.signer.sign();
      this.complaint = undefined;
    } catch (error) {
      const { message } = error as Error;
      if (message !== this.complaint) log.error(`The log is not being signed. ${message}`);
      this.complaint = message;
    }
  }
}
