import { z, type ZodType } from 'zod';
import type { Fault, Outcome } from './executor';
import { parseJson } from './json';
import { oneLine } from './one-line';
import { refused, type StopDetails } from './refusal';

export function checkAnswer<T>(schema: ZodType<T>, value: unknown): Outcome<T> {
  const parsed = schema.safeParse(value);
  if (parsed.success) return { kind: 'ok', answer: parsed.data };
  return { kind: 'failed', message: `The answer does not fit its schema: ${describeIssues(parsed.error)}` };
}

const MAX_STARTS = 20;

/** The JSON object that starts a line and ends a reply. One that is only quoted on the way is no answer. */
export function finalAnswer<T>(schema: ZodType<T>, reply: string): Outcome<T> {
  const text = reply.trim().replace(/```$/, '');
  const starts = [...text.matchAll(/^\{/gm)].slice(-MAX_STARTS);
  const value = starts.map(({ index }) => parseJson(text.slice(index))).find(Boolean);
  if (value === undefined) return { kind: 'failed', message: 'The agent ended without a structured answer.' };
  return checkAnswer(schema, value);
}

export const describeIssues = (error: z.ZodError): string => oneLine(z.prettifyError(error).replaceAll('✖', ''), 600);

/** Without `$schema`, whose draft Claude Code refuses. */
export function jsonSchemaOf(schema: ZodType): Record<string, unknown> {
  const keywords = Object.entries(z.toJSONSchema(schema, { io: 'input' }));
  return Object.fromEntries(keywords.filter(([keyword]) => keyword !== '$schema'));
}

const UNFINISHED: Record<string, string> = {
  max_tokens: 'The reply was cut off at the output limit.',
  model_context_window_exceeded: "The work does not fit in the model's context. Choose a model with a larger one.",
  schema_enforcement_failed: "The model's output did not match its schema.",
};

/** Nothing in a reply that stopped for any other reason may be acted on. */
export const isFinished = (stopReason: string | null | undefined): boolean =>
  stopReason === 'end_turn' || stopReason === 'tool_use';

export function unfinished(stopReason: string | null | undefined, details?: StopDetails): Fault {
  if (stopReason === 'refusal') return refused(details);
  const unknown = `The reply did not finish: its stop reason is ${oneLine(stopReason ?? 'missing', 60)}.`;
  return { kind: 'failed', message: UNFINISHED[stopReason ?? ''] ?? unknown };
}
