import { effortSchema, type Effort } from '@andon/workflow';

interface Limits {
  /** Of one reply, thinking included. Unset where it is not known. */
  outputTokens?: number;
  /** Any other is refused with HTTP 400. */
  efforts?: readonly Effort[];
}

/** What the price list does not say. The first match counts, also within a snapshot's or a cloud's longer name. */
const LIMITS: [RegExp, Limits][] = [
  [/claude-(haiku|sonnet)-4-5/, { outputTokens: 64_000, efforts: [] }],
  [/claude-opus-4-5/, { outputTokens: 64_000, efforts: ['low', 'medium', 'high'] }],
  [/claude-(sonnet|opus)-4-6/, { efforts: ['low', 'medium', 'high', 'max'] }],
  [/claude-(3-|(sonnet|opus)-4-([01]\b|\d{8}))/, { efforts: [] }],
  [/claude-(opus-4-[78]|[a-z]+-5)|gpt-6/, { outputTokens: 128_000 }],
];

const limitsOf = (model: string): Limits => LIMITS.find(([names]) => names.test(model))?.[1] ?? {};

export const mostOutputTokensOf = (model: string): number | undefined => limitsOf(model).outputTokens;

/** The highest effort that the model takes, up to the one asked for. */
export function effortFor(model: string, asked: Effort | undefined): Effort | undefined {
  const levels = effortSchema.options;
  const { efforts = levels } = limitsOf(model);
  return asked && efforts.findLast((effort) => levels.indexOf(effort) <= levels.indexOf(asked));
}
