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
import { Runs } from '@andon/run-requests';
import { FlowRepository, RunListRepository } from '@andon/store';
import { Controller, Get, Param, Query } from '@nestjs/common';
import { Route } from '../http/route';
import { detailOf } from './run-detail';

@Controller('api/console')
export class ConsoleController {
  constructor(
    private readonly flows: FlowRepository,
    private readonly list: RunListRepository,
    private readonly runs: Runs,
  ) {}

  @Get('tally')
  @Route({ tier: 'viewer', summary: 'How many runs wait or move, and where the log ends', reply: runCountsSchema })
  counts(): Promise<RunCounts> {
    return this.list.counts();
  }

  @Get('runs')
  @Route({ tier: 'viewer', summary: 'Search runs, newest first', reply: runPageSchema })
  search(@Query({ schema: runSearchQuerySchema }) query: RunSearchQuery): Promise<RunPage> {
    return this.list.search(query);
  }

  @Get('runs/:id')
  @Route({ tier: 'viewer', summary: "A run's graph, guards and changes, and what people did", reply: runDetailSchema })
  async detail(@Param('id') id: string): Promise<RunDetail> {
    return detailOf(await this.runs.eventsOf(id));
  }

  @Get('flow')
  @Route({ tier: 'viewer', summary: 'Where runs stop, and time per step', reply: flowSchema })
  flow(@Query({ schema: flowQuerySchema }) query: FlowQuery): Promise<Flow> {
    return this.flows.read(query);
  }
}
