import { reviewAnswerSchema } from '@andon/workflow';

export const MODEL = 'claude-sonnet-5-6';
/** One scripted reply, of 1,000 tokens in and 100 out, at the price below. */
export const REPLY_MICRO_USD = 3000;

export const approval = { verdict: 'approved', summary: 'Only arithmetic changed.', findings: [] };
export const approve = { answer: approval };

export const agentCall = (toolbox, fields = {}) => ({
  runId: 'run-0123456789',
  role: 'SECURITY',
  model: MODEL,
  system: 'You review changes.',
  prompt: 'Review the sum.',
  answerSchema: reviewAnswerSchema,
  toolbox,
  prices: { [MODEL]: { input: 2, output: 10, cacheRead: 0.2, cacheWrite: 2.5 } },
  allowanceMicroUsd: 20_000_000,
  timeoutMs: 60_000,
  signal: new AbortController().signal,
  onProgress: () => undefined,
  ...fields,
});
