import { Bus, log, PeriodicTask } from '@andon/bus';
import { HEARTBEAT_MS, subjects, type Heartbeat } from '@andon/protocol';
import { FleetRepository, LeaseRepository } from '@andon/store';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { ENGINE } from './operations';
import { RunLog } from './run-log';
import { SWEEP_MS, Sweeper } from './sweeper';
import { WorkQueue } from './work-queue';

/** Sweeps the real database and bus, once a second. */
@Injectable()
export class Deadlines implements OnModuleDestroy {
  private readonly task: PeriodicTask;
  private readonly worker = `${hostname()}-${process.pid}-${randomUUID().slice(0, 8)}`;
  private beats = 0;

  constructor(
    private readonly fleet: FleetRepository,
    leases: LeaseRepository,
    bus: Bus,
    runs: RunLog,
    queue: WorkQueue,
  ) {
    const sweeper = new Sweeper(runs, {
      nowMs: () => Date.now(),
      beat: () =>
        bus.ask(
          subjects.heartbeats(ENGINE),
          { worker: this.worker, beat: ++this.beats, steps: [] } satisfies Heartbeat,
          HEARTBEAT_MS,
        ),
      deadlines: () => leases.deadlines(),
      queued: () => queue.queued(),
      resend: (pointers) => queue.resend(pointers),
      onError: (runId, error) => log.error({ err: error, runId }, 'A deadline could not be fired'),
    });
    this.task = new PeriodicTask('Sweeping deadlines', SWEEP_MS, () => sweeper.sweep());
  }

  /** Call it once the engine listens, since a sweep begins with a heartbeat to itself. */
  async start(): Promise<void> {
    await this.fleet.removeLongGoneWorkers();
    this.task.start();
  }

  async onModuleDestroy(): Promise<void> {
    await this.task.stop();
    await this.fleet.removeWorker(this.worker).catch((error) => log.debug(error));
  }
}
