import type { Point } from '@andon/run';
import { repairPlanAnswerSchema, type PlanAnswer, type RepairPlanAnswer } from '@andon/workflow';
import type { ZodType } from 'zod';

export type Plan = PlanAnswer & Partial<RepairPlanAnswer>;

export const REPAIR_TASK =
  'The change so far is an open pull request, so plan only what its points call for, and keep the release note true of the whole. ' +
  'Give one reply to each point, which its author will read. Decline a point that is mistaken or unsafe, and say why. ' +
  'If you decline all of them, a person decides.';

/** A plan that passes over a point is no answer. */
export const repairPlanSchema = (points: readonly Point[]): ZodType<Plan> =>
  repairPlanAnswerSchema.refine(
    ({ replies }) =>
      replies.length === points.length && points.every((_, index) => replies.some(({ point }) => point === index + 1)),
    { path: ['replies'], message: `must hold exactly one reply to each of the points 1 to ${points.length}` },
  );

export const summaryOf = ({ summary, replies = [] }: Plan): string =>
  [
    summary,
    ...replies.map(({ point, declined, reply }) => `Point ${point}, ${declined ? 'declined' : 'answered'}: ${reply}`),
  ].join('\n');
