import { startScriptedModel } from '@andon/scripted-model';
import { configSchema } from '@andon/settings';
import { claudeEnvironment } from '@andon/testing';
import { askScorer } from './ask-scorer';
import { gradeSchemaOf } from './grading-question';

let model;
beforeAll(async () => (model = await startScriptedModel()));
afterAll(() => model.close());

const labels = [{ value: 'half', score: 0.5 }];

function ask(settings, answer = { explanation: 'Half of it.', label: 'half' }) {
  model.play({ CUSTOM: [[{ answer }]] });
  return askScorer({
    runId: 'run-0000000000',
    scorer: { name: 'whole', model: 'auto-fast', labels, passingScore: 1 },
    question: {
      system: 'Grade.',
      prompt: 'A run.',
      answerSchema: gradeSchemaOf({ labels }),
    },
    config: configSchema.parse({ executor: 'claude', ...settings }),
    env: { ...claudeEnvironment(model.url), ANTHROPIC_API_KEY: 'dummy-key' },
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

test.each(['anthropic', 'claude'])('%s is not asked for reasoning, and may still answer with it', async (executor) => {
  expect(await ask({ executor }, { reasoning: 'Half of it.', label: 'half' })).toMatchObject({
    explanation: 'Half of it.',
    grade: { label: 'half' },
  });
  expect(model.requests[0].text).toContain('"explanation"');
  expect(model.requests[0].text).not.toContain('"reasoning"');
});

test('a label without an explanation is no grade', async () => {
  expect((await ask({ executor: 'anthropic' }, { label: 'half' })).grade).toBeUndefined();
});

test('a model that the operator has not allowed is not asked', async () => {
  const reply = await ask({ allowedModels: ['another'] });
  expect([reply.grade, reply.explanation, model.requests]).toEqual([
    undefined,
    expect.stringContaining('allowedModels'),
    [],
  ]);
});
