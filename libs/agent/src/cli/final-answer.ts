import type { ZodType } from 'zod';
import { checkAnswer } from '../answer';
import type { Outcome } from '../executor';

const MAX_STARTS = 20;

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The JSON object that ends a reply. One that is only quoted on the way is no answer. */
export function finalAnswer<T>(schema: ZodType<T>, reply: string): Outcome<T> {
  const text = reply.trim().replace(/```$/, '');
  const starts = [...text.matchAll(/^\{/gm)].slice(-MAX_STARTS);
  const value = starts.map(({ index }) => parsed(text.slice(index))).find((each) => each !== undefined);
  if (value === undefined) return { kind: 'failed', message: 'The agent ended without a structured answer.' };
  return checkAnswer(schema, value);
}
