import { log, PeriodicTask } from '@andon/bus';
import { HEARTBEAT_MS } from '@andon/protocol';
import type { ServiceName } from '@andon/run';
import type { FleetRepository } from '@andon/store';
import type { OnModuleDestroy, OnModuleInit } from '@nestjs/common';
import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';

/** Counts this replica among the living. It writes its own row, so that it is seen while no engine runs. */
export class Presence implements OnModuleInit, OnModuleDestroy {
  private readonly id = `${hostname()}-${process.pid}-${randomUUID().slice(0, 8)}`;
  private readonly heartbeat = new PeriodicTask('A heartbeat', 2 * HEARTBEAT_MS, () => this.beat());

  constructor(
    private readonly fleet: FleetRepository,
    private readonly service: ServiceName,
  ) {}

  async onModuleInit(): Promise<void> {
    await this.beat();
    this.heartbeat.start();
  }

  async onModuleDestroy(): Promise<void> {
    await this.heartbeat.stop();
    await this.fleet.removeWorker(this.id).catch((error: unknown) => log.debug(error));
  }

  private beat(): Promise<void> {
    return this.fleet.noteAlive(this.id, this.service);
  }
}
