import { log } from '@andon/bus';
import type { ScorerDefinition } from '@andon/library';
import type { Score } from '@andon/protocol';
import { NO_USAGE, type Run } from '@andon/run';
import { CLAIM_MS, digestOf, rubricOf, ScoreLog, today, type Entry } from '@andon/scores';
import { Credentials } from '@andon/service';
import type { Config } from '@andon/settings';
import { ScoreRepository, Texts } from '@andon/store';
import { Injectable } from '@nestjs/common';
import { randomUUID } from 'node:crypto';
import { askScorer, type Reply } from './ask-scorer';
import { questionOf, type GradingQuestion } from './grading-question';

export interface Grading {
  run: Run;
  scorer: ScorerDefinition;
  config: Config;
  actor: string;
  /** Try again where an earlier try failed. */
  again: boolean;
  maxCostUsd?: number;
}

export interface Graded {
  score: Score;
  spentUsd: number;
  /** Nothing was tried or recorded, so a later day may still grade it. */
  outOfBudget?: boolean;
}

const microUsd = (usd: number): number => Math.floor(usd * 1e6);

/** Reads a run and never writes to it. */
@Injectable()
export class Grader {
  constructor(
    private readonly claims: ScoreRepository,
    private readonly credentials: Credentials,
    private readonly scores: ScoreLog,
    private readonly stopping: AbortSignal,
    private readonly texts: Texts,
  ) {}

  async grade(grading: Grading): Promise<Graded> {
    const { run, scorer, config, maxCostUsd = Infinity } = grading;
    const { gradeCostUsd, dayCostUsd } = config.scoring;
    const question = await questionOf(run, scorer, this.texts);
    const rubric = rubricOf(scorer);
    const entry: Entry = {
      id: randomUUID(),
      subject: digestOf(run.id, scorer.name, rubric, question.prompt),
      ...{ runId: run.id, project: run.project, evaluation: run.evaluation ?? false },
      ...{ scorer: scorer.name, rubric, model: scorer.model },
      allowanceMicroUsd: Math.max(0, microUsd(Math.min(gradeCostUsd, dayCostUsd, maxCostUsd))),
    };
    const unrecorded = { ...entry, usage: NO_USAGE, at: new Date().toISOString() };

    if (!(await this.claims.claim(entry.subject, CLAIM_MS, grading.again))) {
      const earlier = (await this.scores.attempts({ run: run.id })).find(({ subject }) => subject === entry.subject);
      return { score: await this.scores.viewOf(earlier ?? { ...unrecorded, state: 'grading' }), spentUsd: 0 };
    }
    const day = today();
    if (!(await this.claims.reserve(day, entry.allowanceMicroUsd, microUsd(dayCostUsd)))) {
      await this.claims.withdraw(entry.subject);
      const explanation = `What is left today of scoring.dayCostUsd ($${dayCostUsd}) does not cover a grade. Raise it, or wait for the next UTC day.`;
      return {
        score: { ...(await this.scores.viewOf({ ...unrecorded, state: 'error' })), explanation },
        spentUsd: 0,
        outOfBudget: true,
      };
    }
    await this.scores.record('score.requested', grading.actor, entry).catch(async (error: unknown) => {
      await Promise.all([this.claims.withdraw(entry.subject), this.claims.refund(day, entry.allowanceMicroUsd)]);
      throw error;
    });

    const { explanation, ...reply } = await this.ask(grading, question, entry);
    await this.claims.refund(day, entry.allowanceMicroUsd - reply.usage.costMicroUsd);
    const result = { ...entry, ...reply, explanation: await this.texts.put(explanation) };
    const attempt = await this.scores.record(reply.grade ? 'score.recorded' : 'score.failed', grading.actor, result);
    await this.claims.release(entry.subject, reply.grade !== undefined);
    return { score: await this.scores.viewOf(attempt), spentUsd: reply.usage.costMicroUsd / 1e6 };
  }

  private async ask({ scorer, config }: Grading, question: GradingQuestion, entry: Entry): Promise<Reply> {
    const { runId, allowanceMicroUsd, model } = entry;
    try {
      const env = await this.credentials.environment();
      return await askScorer({ runId, scorer, question, config, env, allowanceMicroUsd, signal: this.stopping });
    } catch (error) {
      log.error({ err: error, runId }, 'A scorer could not be asked');
      const usage = { ...NO_USAGE, costMicroUsd: allowanceMicroUsd, estimated: true };
      return { model, usage, explanation: "The executor failed. The scorer service's log has the cause." };
    }
  }
}
