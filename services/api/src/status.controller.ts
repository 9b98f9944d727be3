import { statusViewSchema, type StatusView } from '@andon/protocol';
import { SERVICES } from '@andon/run';
import { Database, liveReplicas } from '@andon/store';
import { Controller, Get, Inject } from '@nestjs/common';
import { z } from 'zod';
import { OPENAPI } from './openapi';
import { Route } from './route';

export async function countActiveRuns(database: Database): Promise<number> {
  const [row] = await database.rows<{ count: number }>('SELECT count(*) FROM runs WHERE active');
  return Number(row?.count);
}

@Controller('api')
export class StatusController {
  constructor(
    @Inject(OPENAPI) private readonly document: object,
    private readonly database: Database,
  ) {}

  @Get('health')
  @Route({ tier: 'open', summary: 'Whether the API reaches its database', reply: z.object({ ok: z.literal(true) }) })
  async health(): Promise<{ ok: true }> {
    await this.database.rows('SELECT 1');
    return { ok: true };
  }

  @Get('openapi.json')
  @Route({ tier: 'open', summary: 'This document', reply: z.looseObject({}) })
  describe(): object {
    return this.document;
  }

  @Get('status')
  @Route({ tier: 'viewer', summary: 'Live services and active runs', reply: statusViewSchema })
  async status(): Promise<StatusView> {
    const live = await liveReplicas(this.database);
    // This API is alive, or it would not be answering.
    const replicasOf = (name: string): number =>
      name === 'api' ? 1 : (live.find((service) => service.name === name)?.replicas ?? 0);
    return {
      services: SERVICES.map((name) => ({ name, replicas: replicasOf(name) })),
      activeRuns: await countActiveRuns(this.database),
    };
  }
}
