import type { GuardRecord } from '@andon/run';
import type { Question } from '@andon/step';
import { acceptanceAnswerSchema, reviewAnswerSchema } from '@andon/workflow';
import type { z } from 'zod';

export type Acceptance = z.infer<typeof acceptanceAnswerSchema>;
export type Verdict = 'approved' | 'changes_requested' | 'unverified';

/** What one role is asked about the running product, and how its answer is read. */
export interface ReviewKind<Answer> extends Pick<Question<Answer>, 'answerSchema' | 'task' | 'summarize'> {
  verdictOf(answer: Answer): Verdict;
}

export const REVIEW: ReviewKind<z.infer<typeof reviewAnswerSchema>> = {
  answerSchema: reviewAnswerSchema,
  task: 'Review this change. Your tools show the repository with the change applied.',
  summarize: ({ summary, findings }) => ({ summary, findings }),
  verdictOf: ({ verdict }) => verdict,
};

const RESULTS = { pass: 'Pass', fail: 'Fail', could_not_verify: 'Could not verify' };

export const ACCEPTANCE: ReviewKind<Acceptance> = {
  answerSchema: acceptanceAnswerSchema,
  task: 'List what must be true for a user if the ticket is met, and check each in the running product.',
  summarize: ({ checks, usable, findings }) => ({
    summary: [
      `The result is ${usable ? 'usable' : 'not usable'}.${checks.length === 0 ? ' Nothing was checked.' : ''}`,
      ...checks.map(({ claim, result, evidence }) => `${RESULTS[result]}: ${claim} (${evidence})`),
    ].join('\n'),
    findings,
  }),
  verdictOf: (answer) => verdictOfAcceptance(answer),
};

/** Findings are about other things, and fail nothing. A list of no checks has verified nothing. */
export function verdictOfAcceptance({ checks, usable }: Acceptance): Verdict {
  if (!usable || checks.some(({ result }) => result === 'fail')) return 'changes_requested';
  return checks.length > 0 && checks.every(({ result }) => result === 'pass') ? 'approved' : 'unverified';
}

/** `opened` is counted by the tools, and not taken from the agent. */
export function checkOpened(verdict: Verdict, opened: number): GuardRecord {
  const message = 'The agent approved without having opened the product, which is no approval.';
  const refused = verdict === 'approved' && !(opened > 0);
  return {
    guard: 'product_opened',
    examined: { opened },
    ...(refused && { refusal: { code: 'agent_failed', message } }),
  };
}
