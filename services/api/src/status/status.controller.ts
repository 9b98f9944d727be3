import { Bus } from '@andon/bus';
import { fleetStatusSchema, type FleetStatus } from '@andon/protocol';
import { Database, FleetRepository } from '@andon/store';
import { runChecks } from '@andon/telemetry';
import { Controller, Get, Inject } from '@nestjs/common';
import { z } from 'zod';
import { ApiError } from '../http/api-error';
import { OPENAPI } from '../http/openapi';
import { okSchema, Route } from '../http/route';

@Controller('api')
export class StatusController {
  constructor(
    @Inject(OPENAPI) private readonly document: object,
    private readonly database: Database,
    private readonly bus: Bus,
    private readonly fleet: FleetRepository,
  ) {}

  @Get('health')
  @Route({ tier: 'open', summary: 'Whether the API reaches its database', reply: okSchema })
  async health(): Promise<{ ok: true }> {
    await this.database.ping('artifacts');
    return { ok: true };
  }

  @Get('ready')
  @Route({ tier: 'open', summary: 'Whether the API reaches its database and the bus', reply: okSchema })
  async ready(): Promise<{ ok: true }> {
    const { ok, checks } = await runChecks({
      database: () => this.database.ping('runs'),
      bus: () => this.bus.connection.rtt(),
    });
    if (ok) return { ok };
    // Anyone may ask, and the causes name hosts.
    const failed = Object.keys(checks).filter((name) => checks[name] !== 'ok');
    throw new ApiError(503, 'not_ready', `The API cannot use its ${failed.join(' and its ')}.`);
  }

  @Get('openapi.json')
  @Route({ tier: 'open', summary: 'This document', reply: z.looseObject({}) })
  describe(): object {
    return this.document;
  }

  @Get('status')
  @Route({ tier: 'viewer', summary: 'Replicas, queue depth and oldest wait of each service', reply: fleetStatusSchema })
  status(): Promise<FleetStatus> {
    return this.fleet.status();
  }
}
