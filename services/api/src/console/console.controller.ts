import {
  flowQuerySchema,
  flowSchema,
  runDetailSchema,
  runPageSchema,
  runSearchQuerySchema,
  tallySchema,
  type Flow,
  type FlowQuery,
  type RunDetail,
  type RunPage,
  type RunSearchQuery,
  type Tally,
} from '@andon/protocol';
import { runIdSchema } from '@andon/run';
import { Database, readStream } from '@andon/store';
import { Controller, Get, Param, Query } from '@nestjs/common';
import { ApiError } from '../api-error';
import { Route } from '../route';
import { readFlow } from './flow';
import { detailOf } from './run-detail';
import { readTally, searchRuns } from './search';

@Controller('api/console')
export class ConsoleController {
  constructor(private readonly database: Database) {}

  @Get('tally')
  @Route({ tier: 'viewer', summary: 'How many runs wait or move, and where the log ends', reply: tallySchema })
  tally(): Promise<Tally> {
    return readTally(this.database);
  }

  @Get('runs')
  @Route({ tier: 'viewer', summary: 'Search runs, newest first', reply: runPageSchema })
  search(@Query({ schema: runSearchQuerySchema }) query: RunSearchQuery): Promise<RunPage> {
    return searchRuns(this.database, query);
  }

  @Get('runs/:id')
  @Route({ tier: 'viewer', summary: "A run's graph, guards and changes, and what people did", reply: runDetailSchema })
  async detail(@Param('id') id: string): Promise<RunDetail> {
    const events = runIdSchema.safeParse(id).success ? await readStream(this.database, id) : [];
    if (events.length === 0) throw new ApiError(404, 'unknown_run', 'There is no such run. `andon runs` lists them.');
    return detailOf(events);
  }

  @Get('flow')
  @Route({ tier: 'viewer', summary: 'Where runs stop, and time per step', reply: flowSchema })
  flow(@Query({ schema: flowQuerySchema }) query: FlowQuery): Promise<Flow> {
    return readFlow(this.database, query);
  }
}
