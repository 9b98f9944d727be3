import { log, Pulse } from '@andon/bus';
import { HEARTBEAT_MS } from '@andon/protocol';
import type { ServiceName } from '@andon/run';
import type { Database } from '@andon/store';
import type { OnModuleDestroy, OnModuleInit } from '@nestjs/common';
import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';

/** Counts this replica among the living. It writes its own row, so that it is seen while no engine runs. */
export class Presence implements OnModuleInit, OnModuleDestroy {
  private readonly id = `${hostname()}-${process.pid}-${randomUUID().slice(0, 8)}`;
  private readonly pulse = new Pulse('A heartbeat', 2 * HEARTBEAT_MS, () => this.beat());

  constructor(
    private readonly database: Database,
    private readonly service: ServiceName,
  ) {}

  async onModuleInit(): Promise<void> {
    await this.beat();
    this.pulse.start();
  }

  async onModuleDestroy(): Promise<void> {
    await this.pulse.stop();
    await this.database
      .rows('DELETE FROM workers WHERE id = $1', [this.id])
      .catch((error: unknown) => log.debug(error));
  }

  private async beat(): Promise<void> {
    await this.database.rows(
      `INSERT INTO workers (id, service, seen_at) VALUES ($1, $2, now()) ON CONFLICT (id) DO UPDATE SET seen_at = now()`,
      [this.id, this.service],
    );
  }
}
