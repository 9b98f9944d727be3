import { startScriptedModel } from '@andon/scripted-model';
import { configSchema } from '@andon/settings';
import { claudeEnvironment } from '@andon/testing';
import { z } from 'zod';
import { askScorer } from './ask-scorer';

let model;
beforeAll(async () => (model = await startScriptedModel()));
afterAll(() => model.close());

function ask(settings) {
  model.play({ CUSTOM: [[{ answer: { reasoning: 'Half of it.', label: 'half' } }]] });
  return askScorer({
    runId: 'run-0000000000',
    scorer: { name: 'whole', model: 'auto-fast', labels: [{ value: 'half', score: 0.5 }], passingScore: 1 },
    question: {
      system: 'Grade.',
      prompt: 'A run.',
      answerSchema: z.strictObject({ reasoning: z.string(), label: z.string() }),
    },
    config: configSchema.parse({ executor: 'claude', ...settings }),
    env: claudeEnvironment(model.url),
    allowanceMicroUsd: 500_000,
    signal: new AbortController().signal,
  });
}

test('Claude Code grades with no tool and no workspace', async () => {
  expect(await ask({})).toMatchObject({
    explanation: 'Half of it.',
    grade: { label: 'half', score: 0.5, passed: false },
  });
  expect(model.requests[0].body.tools.map(({ name }) => name)).toEqual(['StructuredOutput']);
});

test('a model that the operator has not allowed is not asked', async () => {
  const reply = await ask({ allowedModels: ['another'] });
  expect([reply.grade, reply.explanation, model.requests]).toEqual([
    undefined,
    expect.stringContaining('allowedModels'),
    [],
  ]);
});
