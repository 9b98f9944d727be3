import { homeOf } from '@andon/home';
import { loadConfig } from '@andon/library';
import {
  evalBudgetSchema,
  gradeRequestSchema,
  gradesSchema,
  scoresQuerySchema,
  scoresViewSchema,
  type EvalBudget,
  type Grades,
  type ScoresView,
} from '@andon/protocol';
import { isActive, runIdSchema } from '@andon/run';
import { Libraries, valid } from '@andon/run-requests';
import type { Config } from '@andon/settings';
import { Database, readRun } from '@andon/store';
import { Body, Controller, Get, HttpCode, Inject, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import { ApiError } from '../api-error';
import { OPTIONS, type ApiOptions } from '../options';
import { Actor, Route } from '../route';
import { newest, summaryOf } from './aggregate';
import { finishedRuns } from './finished-runs';
import { Grader } from './grader';
import { ScoreBook } from './score-book';
import { gradedSteps } from './scorers';
import { today } from './scoring-claims';

const CANDIDATES = 10;
const candidatesQuerySchema = scoresQuerySchema.pick({ days: true, project: true });

@Controller('api')
export class ScoresController {
  constructor(
    @Inject(OPTIONS) private readonly options: ApiOptions,
    private readonly book: ScoreBook,
    private readonly database: Database,
    private readonly grader: Grader,
    private readonly libraries: Libraries,
  ) {}

  @Get('scores')
  @Route({ tier: 'viewer', summary: 'How a model graded finished runs', reply: scoresViewSchema })
  async list(
    @Query({ schema: scoresQuerySchema }) { days, project, run, limit }: z.infer<typeof scoresQuerySchema>,
  ): Promise<ScoresView> {
    const [all, { scorers }, config] = await Promise.all([
      this.book.attempts({ run, days }),
      this.libraries.current(),
      this.config(),
    ]);
    const attempts = all.filter((attempt) => (run || !attempt.evaluation) && (!project || attempt.project === project));
    return {
      gradedBy: 'model',
      scorers: [...scorers.values()].map((scorer) => summaryOf(scorer, attempts, config.scoring)),
      scores: await Promise.all(
        newest(attempts)
          .slice(0, limit)
          .map((attempt) => this.book.viewOf(attempt)),
      ),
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
    const runs = await finishedRuns(this.database, {
      ...query,
      limit: CANDIDATES,
    });
    return runs.map(({ id }) => id);
  }

  @Post('scores')
  @Route({ tier: 'operator', summary: 'Grade a finished run, within the budget for scoring', reply: gradesSchema })
  @HttpCode(200)
  async grade(
    @Body({ schema: gradeRequestSchema })
    { run: id, scorer: only, maxCostUsd = Infinity }: z.infer<typeof gradeRequestSchema>,
    @Actor() actor: string,
  ): Promise<Grades> {
    const [run, { scorers }, config] = await Promise.all([
      readRun(this.database, id),
      this.libraries.current(),
      this.config(),
    ]);
    if (!run) throw new ApiError(404, 'unknown_run', 'There is no such run. `andon runs` lists them.');
    if (isActive(run))
      throw new ApiError(409, 'run_active', `${id} has not ended. Grade it after \`andon wait ${id}\`.`);
    if (only !== undefined && !scorers.has(only))
      throw new ApiError(404, 'unknown_scorer', 'There is no such scorer. `andon scores` names them.');

    const grades: Grades = { scores: [], spentUsd: 0 };
    for (const scorer of scorers.values()) {
      if ((only ?? scorer.name) !== scorer.name || gradedSteps(run, scorer).length === 0) continue;
      const { score, spentUsd } = await this.grader.grade({
        run,
        scorer,
        config,
        actor,
        again: true,
        maxCostUsd: maxCostUsd - grades.spentUsd,
      });
      grades.scores.push(score);
      grades.spentUsd += spentUsd;
    }
    return grades;
  }

  @Get('evals/budget')
  @Route({ tier: 'viewer', summary: 'What runs and grades may still spend today', reply: evalBudgetSchema })
  async budget(): Promise<EvalBudget> {
    const [{ limits, scoring }, { scorers }] = await Promise.all([this.config(), this.libraries.current()]);
    const leftUsd = async (table: 'daily_spend' | 'scoring_spend', limitUsd: number): Promise<number> => {
      const [row] = await this.database.rows<{ spent: number }>(
        `SELECT cost_micro_usd AS spent FROM ${table} WHERE day = $1`,
        [today()],
      );
      return Math.max(0, limitUsd - (row?.spent ?? 0) / 1e6);
    };
    const { runCostUsd, dayCostUsd } = limits;
    return {
      runCostUsd,
      dayCostUsd,
      dayLeftUsd: await leftUsd('daily_spend', dayCostUsd),
      scoring: {
        scorers: scorers.size,
        gradeCostUsd: scoring.gradeCostUsd,
        dayCostUsd: scoring.dayCostUsd,
        dayLeftUsd: await leftUsd('scoring_spend', scoring.dayCostUsd),
      },
    };
  }

  private async config(): Promise<Config> {
    return valid(await loadConfig(homeOf(this.options.env)));
  }
}
