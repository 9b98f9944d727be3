import type { StatusView } from '@andon/protocol';
import { SERVICES } from '@andon/run';
import { Database, liveReplicas } from '@andon/store';
import { Controller, Get } from '@nestjs/common';
import { openApiDocument } from './openapi';
import { Open } from './token.guard';

export async function countActiveRuns(database: Database): Promise<number> {
  const [row] = await database.rows<{ count: number }>('SELECT count(*) FROM runs WHERE active');
  return Number(row?.count);
}

@Controller('api')
export class StatusController {
  constructor(private readonly database: Database) {}

  @Get('health')
  @Open()
  async health(): Promise<{ ok: true }> {
    await this.database.rows('SELECT 1');
    return { ok: true };
  }

  @Get('openapi.json')
  @Open()
  describe(): object {
    return openApiDocument();
  }

  @Get('status')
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
