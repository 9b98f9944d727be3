import type { Score } from '@andon/protocol';
import { usageSchema } from '@andon/run';
import { Recorder } from '@andon/run-requests';
import { ScoreRepository, Texts } from '@andon/store';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';

export const GRADING_TIMEOUT_MS = 5 * 60_000;
/** After this long, whoever began a grade has died. */
export const CLAIM_MS = GRADING_TIMEOUT_MS + 60_000;

export const today = (): string => new Date().toISOString().slice(0, 10);

/** No run's fold reads this stream, so nothing in it can change a run. */
const STREAM = 'scores';

const entrySchema = z.object({
  /** The same in the request for a grade and in its result. */
  id: z.string(),
  subject: z.string(),
  runId: z.string(),
  project: z.string().nullable(),
  evaluation: z.boolean(),
  scorer: z.string(),
  rubric: z.string(),
  model: z.string(),
  allowanceMicroUsd: z.int(),
  grade: z.object({ label: z.string(), score: z.number(), passed: z.boolean() }).optional(),
  /** An artifact, because a model's words can be purged and an event cannot. */
  explanation: z.string().optional(),
  usage: usageSchema.optional(),
});
export type Entry = z.infer<typeof entrySchema>;

type EventType = 'score.requested' | 'score.recorded' | 'score.failed';

export interface Attempt extends Entry {
  state: Score['state'];
  at: string;
}

function stateOf(type: string, at: Date): Score['state'] {
  if (type === 'score.recorded') return 'graded';
  return type === 'score.requested' && Date.now() - at.getTime() < CLAIM_MS ? 'grading' : 'error';
}

/** One whose end is unknown is charged its allowance. */
export const costUsdOf = ({ usage, allowanceMicroUsd, state }: Attempt): number =>
  (usage?.costMicroUsd ?? (state === 'grading' ? 0 : allowanceMicroUsd)) / 1e6;

/** The grades, which are events in a stream of their own. */
@Injectable()
export class ScoreLog {
  constructor(
    private readonly recorder: Recorder,
    private readonly scores: ScoreRepository,
    private readonly texts: Texts,
  ) {}

  async record(type: EventType, actor: string, entry: Entry): Promise<Attempt> {
    await this.recorder.record({ type, actor, data: entry });
    const at = new Date();
    return { ...entry, state: stateOf(type, at), at: at.toISOString() };
  }

  /** Every try at a grade, newest first: those of one run, or else those of some days. */
  async attempts(filter: { run?: string; days?: number }): Promise<Attempt[]> {
    const attempts = new Map<string, Attempt>();
    for (const { type, at, body } of await this.scores.events(STREAM, filter)) {
      const entry = entrySchema.parse((JSON.parse(body) as { data: unknown }).data);
      if (!attempts.has(entry.id)) attempts.set(entry.id, { ...entry, state: stateOf(type, at), at: at.toISOString() });
    }
    return [...attempts.values()];
  }

  async viewOf(attempt: Attempt): Promise<Score> {
    const { runId, project, scorer, rubric, state, grade, explanation, model, at } = attempt;
    const unexplained = state === 'error' ? 'The grading was cut off before it gave a result.' : '';
    return {
      ...{ runId, project, scorer, rubric, state, model, at },
      ...(grade ?? { label: null, score: null, passed: null }),
      explanation: explanation ? await this.texts.show(explanation) : unexplained,
      costUsd: costUsdOf(attempt),
    };
  }
}
