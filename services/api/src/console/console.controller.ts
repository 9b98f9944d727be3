import {
  flowQuerySchema,
  flowSchema,
  runCountsSchema,
  runDetailSchema,
  runPageSchema,
  runSearchQuerySchema,
  type Flow,
  type FlowQuery,
  type RunCounts,
  type RunDetail,
  type RunPage,
  type RunSearchQuery,
} from '@andon/protocol';
import { EventRepository, FlowRepository, RunListRepository } from '@andon/store';
import { Controller, Get, Param, Query } from '@nestjs/common';
import { Route } from '../http/route';
import { eventsOfRun } from '../runs/run-events';
import { detailOf } from './run-detail';

@Controller('api/console')
export class ConsoleController {
  constructor(
    private readonly events: EventRepository,
    private readonly flows: FlowRepository,
    private readonly runs: RunListRepository,
  ) {}

  @Get('tally')
  @Route({ tier: 'viewer', summary: 'How many runs wait or move, and where the log ends', reply: runCountsSchema })
  counts(): Promise<RunCounts> {
    return this.runs.counts();
  }

  @Get('runs')
  @Route({ tier: 'viewer', summary: 'Search runs, newest first', reply: runPageSchema })
  search(@Query({ schema: runSearchQuerySchema }) query: RunSearchQuery): Promise<RunPage> {
    return this.runs.search(query);
  }

  @Get('runs/:id')
  @Route({ tier: 'viewer', summary: "A run's graph, guards and changes, and what people did", reply: runDetailSchema })
  async detail(@Param('id') id: string): Promise<RunDetail> {
    return detailOf(await eventsOfRun(this.events, id));
  }

  @Get('flow')
  @Route({ tier: 'viewer', summary: 'Where runs stop, and time per step', reply: flowSchema })
  flow(@Query({ schema: flowQuerySchema }) query: FlowQuery): Promise<Flow> {
    return this.flows.read(query);
  }
}
