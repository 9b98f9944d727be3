import { pathKindOf, protectionTest, testPathTest, wrongKind } from '@andon/guards';
import type { Run } from '@andon/run';
import { protectionOf, type Question } from '@andon/step';
import * as workflow from '@andon/workflow';
import type { ZodType } from 'zod';

const ANSWERS: Partial<Record<workflow.Role, ZodType>> = {
  TRIAGE: workflow.triageAnswerSchema,
  SPEC: workflow.planAnswerSchema,
  DIAGNOSE: workflow.diagnosisAnswerSchema,
  ACCEPT: workflow.acceptanceAnswerSchema,
  FOREMAN: workflow.gateAnswerSchema,
};

export function questionOf(run: Run, role: workflow.Role, prompt: string): Question<unknown> {
  const isProtected = protectionTest(protectionOf(run));
  const kind = pathKindOf(role, testPathTest(run.settings.project.testPaths));
  return {
    answerSchema:
      ANSWERS[role] ?? (workflow.isWriter(role) ? workflow.writerAnswerSchema : workflow.reviewAnswerSchema),
    sections: [{ name: 'ticket', introduction: 'The ticket:', content: prompt }],
    task: 'You are asked outside a run, so the ticket and the repository are all that there is. Do your part.',
    refuseWrite(path) {
      if (isProtected(path)) return `${path} is a protected path, which no agent may change.`;
      return kind && !kind.has(path) ? wrongKind(path, kind) : undefined;
    },
    digest: () => ({ summary: 'The agent answered.' }),
  };
}
