import { log } from '@andon/bus';
import type { ScorerDefinition } from '@andon/library';
import type { Score } from '@andon/protocol';
import { NO_USAGE, type Run } from '@andon/run';
import type { Config } from '@andon/settings';
import { Texts } from '@andon/store';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { randomUUID } from 'node:crypto';
import { StoredCredentials } from '../access/stored-credentials';
import { askScorer, type Reply } from './ask-scorer';
import { questionOf, type GradingQuestion } from './grading-question';
import { ScoreBook, type Entry } from './score-book';
import { digestOf, rubricOf } from './scorers';
import { ScoringClaims, today } from './scoring-claims';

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
export class Grader implements OnModuleDestroy {
  private readonly closing = new AbortController();
  private readonly inFlight = new Set<Promise<unknown>>();

  constructor(
    private readonly book: ScoreBook,
    private readonly claims: ScoringClaims,
    private readonly credentials: StoredCredentials,
    private readonly texts: Texts,
  ) {}

  async onModuleDestroy(): Promise<void> {
    this.closing.abort();
    await Promise.allSettled(this.inFlight);
  }

  grade(grading: Grading): Promise<Graded> {
    const graded = this.gradeOnce(grading).finally(() => this.inFlight.delete(graded));
    this.inFlight.add(graded);
    return graded;
  }

  private async gradeOnce(grading: Grading): Promise<Graded> {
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

    if (!(await this.claims.claim(entry.subject, grading.again))) {
      const earlier = (await this.book.attempts({ run: run.id })).find(({ subject }) => subject === entry.subject);
      return { score: await this.book.viewOf(earlier ?? { ...unrecorded, state: 'grading' }), spentUsd: 0 };
    }
    const day = today();
    if (!(await this.claims.reserve(day, entry.allowanceMicroUsd, microUsd(dayCostUsd)))) {
      await this.claims.withdraw(entry.subject);
      const explanation = `What is left today of scoring.dayCostUsd ($${dayCostUsd}) does not cover a grade. Raise it, or wait for the next UTC day.`;
      return {
        score: { ...(await this.book.viewOf({ ...unrecorded, state: 'error' })), explanation },
        spentUsd: 0,
        outOfBudget: true,
      };
    }
    await this.book.record('score.requested', grading.actor, entry).catch(async (error: unknown) => {
      await Promise.all([this.claims.withdraw(entry.subject), this.claims.giveBack(day, entry.allowanceMicroUsd)]);
      throw error;
    });

    const { explanation, ...reply } = await this.ask(grading, question, entry);
    await this.claims.giveBack(day, entry.allowanceMicroUsd - reply.usage.costMicroUsd);
    const result = { ...entry, ...reply, explanation: await this.texts.put(explanation) };
    const attempt = await this.book.record(reply.grade ? 'score.recorded' : 'score.failed', grading.actor, result);
    await this.claims.release(entry.subject, reply.grade !== undefined);
    return { score: await this.book.viewOf(attempt), spentUsd: reply.usage.costMicroUsd / 1e6 };
  }

  private async ask({ scorer, config }: Grading, question: GradingQuestion, entry: Entry): Promise<Reply> {
    const { runId, allowanceMicroUsd, model } = entry;
    try {
      const env = await this.credentials.environment();
      return await askScorer({ runId, scorer, question, config, env, allowanceMicroUsd, signal: this.closing.signal });
    } catch (error) {
      log.error({ err: error, runId }, 'A scorer could not be asked');
      const usage = { ...NO_USAGE, costMicroUsd: allowanceMicroUsd, estimated: true };
      return { model, usage, explanation: "The executor failed. The API service's log has the cause." };
    }
  }
}
