import { Bus, log, PeriodicTask } from '@andon/bus';
import { subjects } from '@andon/protocol';
import { CheckpointRepository } from '@andon/store';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { setTimeout as sleep } from 'node:timers/promises';
import { Signer } from './signer';

const INTERVAL_MS = 5000;
/** However many runs end, checkpoints keep this far apart. */
const LEAST_GAP_MS = 250;

/** Signs within seconds of any event, and at once when a run starts, stops or ends. */
@Injectable()
export class SigningSchedule implements OnModuleInit, OnModuleDestroy {
  private readonly task = new PeriodicTask('Signing', INTERVAL_MS, async () => {
    await this.signIfBehind();
    await sleep(LEAST_GAP_MS, undefined, { signal: this.stopping }).catch(() => undefined);
  });
  private lastError?: string;

  constructor(
    private readonly bus: Bus,
    private readonly checkpoints: CheckpointRepository,
    private readonly signer: Signer,
    private readonly stopping: AbortSignal,
  ) {}

  onModuleInit(): void {
    this.bus.connection.subscribe(subjects.event('*', 'run.*'), { callback: () => this.task.wake() });
    this.task.start();
  }

  async onModuleDestroy(): Promise<void> {
    await this.task.stop();
    if (!this.lastError) await this.signIfBehind();
  }

  private async signIfBehind(): Promise<void> {
    try {
      if ((await this.checkpoints.lastPosition()) !== this.signer.last?.checkpoint.to.position)
        await this.signer.sign();
      this.lastError = undefined;
    } catch (error) {
      const { message } = error as Error;
      if (message !== this.lastError) log.error(`The log is not being signed. ${message}`);
      this.lastError = message;
    }
  }
}
