import { z } from 'zod';
import type { Fault } from './executor';
import { oneLine } from './one-line';

const text = z.string().nullish();

/** The `stop_details` of the Messages API. They only explain, so a shape that is not known is no fault. */
export const stopDetailsSchema = z
  .object({ category: text, explanation: text, recommended_model: text })
  .nullish()
  .catch(undefined);
export type StopDetails = z.infer<typeof stopDetailsSchema>;

const fallbackSchema = z.object({ type: z.literal('fallback'), to: z.object({ model: z.string() }) });

/** After a refusal in mid-stream the service can hand over to another model. Only a block of the reply then names it. */
export const fallbackModelIn = (blocks: readonly unknown[]): string | undefined =>
  blocks.map((block) => fallbackSchema.safeParse(block).data?.to.model).findLast((model) => model);

/** No other model is asked: which one may answer is the operator's choice. */
export function refused(details: StopDetails): Fault {
  const { category, explanation, recommended_model: recommended } = details ?? {};
  const cause = [category && `category ${oneLine(category, 60)}`, explanation && oneLine(explanation, 300)].filter(
    Boolean,
  );
  const remedy =
    category === 'reasoning_extraction'
      ? "Take out of the agent's brief and the ticket whatever asks the model to write down its reasoning."
      : 'Harmless work can draw a refusal, so try again, or name another model under models in config.yaml' +
        (recommended ? `, such as ${oneLine(recommended, 80)}.` : '.');
  return {
    kind: 'failed',
    message: `The model refused to go on${cause.length > 0 ? ` (${cause.join(': ')})` : ''}. ${remedy}`,
  };
}
