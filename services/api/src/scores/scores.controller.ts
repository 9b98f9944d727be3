import { Bus } from '@andon/bus';
import {
  evalBudgetSchema,
  gradeRequestSchema,
  gradesSchema,
  scoresQuerySchema,
  scoresViewSchema,
  type EvalBudget,
  type GradeRequest,
  type Grades,
  type ScoresView,
} from '@andon/protocol';
import { runIdSchema } from '@andon/run';
import { ConfigFile, Libraries } from '@andon/run-requests';
import { CLAIM_MS, newest, ScoreLog, summaryOf, today } from '@andon/scores';
import { ScoreRepository } from '@andon/store';
import { Body, Controller, Get, HttpCode, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import { askService } from '../ask-service';
import { Actor, Route } from '../http/route';

const CANDIDATES = 10;
const candidatesQuerySchema = scoresQuerySchema.pick({ days: true, project: true });

/** Only grading needs the scorer service. What it has recorded is read from the store. */
@Controller('api')
export class ScoresController {
  constructor(
    private readonly bus: Bus,
    private readonly config: ConfigFile,
    private readonly libraries: Libraries,
    private readonly log: ScoreLog,
    private readonly scores: ScoreRepository,
  ) {}

  @Get('scores')
  @Route({ tier: 'viewer', summary: 'How a model graded finished runs', reply: scoresViewSchema })
  async list(@Query({ schema: scoresQuerySchema }) query: z.infer<typeof scoresQuerySchema>): Promise<ScoresView> {
    const { project, run, limit } = query;
    const [{ scorers }, { scoring }] = await Promise.all([this.libraries.current(), this.config.read()]);
    const all = await this.log.attempts(query);
    const attempts = all.filter((attempt) => (run || !attempt.evaluation) && (!project || attempt.project === project));
    const shown = newest(attempts).slice(0, limit);
    return {
      gradedBy: 'model',
      scorers: [...scorers.values()].map((scorer) => summaryOf(scorer, attempts, scoring)),
      scores: await Promise.all(shown.map((attempt) => this.log.viewOf(attempt))),
    };
  }

  @Get('scores/candidates')
  @Route({
    tier: 'viewer',
    summary: 'The ten runs that ended last, apart from those of evals',
    reply: z.array(runIdSchema),
  })
  async candidates(
    @Query({ schema: candidatesQuerySchema }) query: z.infer<typeof candidatesQuerySchema>,
  ): Promise<string[]> {
    return (await this.scores.finishedRuns({ ...query, limit: CANDIDATES })).map(({ id }) => id);
  }

  @Post('scores')
  @Route({ tier: 'operator', summary: 'Grade a finished run, within the budget for scoring', reply: gradesSchema })
  @HttpCode(200)
  async grade(@Body({ schema: gradeRequestSchema }) request: GradeRequest, @Actor() actor: string): Promise<Grades> {
    const { scorers } = await this.libraries.current();
    return askService(this.bus, 'scorer', 'grade', { ...request, actor }, Math.max(1, scorers.size) * CLAIM_MS);
  }

  @Get('evals/budget')
  @Route({ tier: 'viewer', summary: 'What runs and grades may still spend today', reply: evalBudgetSchema })
  async budget(): Promise<EvalBudget> {
    const [{ limits, scoring }, { scorers }] = await Promise.all([this.config.read(), this.libraries.current()]);
    const leftUsd = async (on: 'runs' | 'scoring', limitUsd: number): Promise<number> =>
      Math.max(0, limitUsd - (await this.scores.spentMicroUsd(on, today())) / 1e6);
    const { runCostUsd, dayCostUsd } = limits;
    return {
      runCostUsd,
      dayCostUsd,
      dayLeftUsd: await leftUsd('runs', dayCostUsd),
      scoring: {
        scorers: scorers.size,
        gradeCostUsd: scoring.gradeCostUsd,
        dayCostUsd: scoring.dayCostUsd,
        dayLeftUsd: await leftUsd('scoring', scoring.dayCostUsd),
      },
    };
  }
}
