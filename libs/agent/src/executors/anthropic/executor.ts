import Anthropic from '@anthropic-ai/sdk';
import { finalAnswer, isFinished, unfinished } from '../../answer';
import { apiKeyOf, NO_API_KEY } from '../../api-key';
import type { Executor, Outcome } from '../../executor';
import { checkModel, outOfTurns } from '../../faults';
import { fallbackModelIn } from '../../refusal';
import { CallTracker } from '../../call-tracker';
import { connectionOf } from './connection';
import { ModelClient } from './model-client';

const IDLE_TIMEOUT_MS = 5 * 60_000;
const WORTH_ASKING_AGAIN = ['end_turn', 'max_tokens', 'schema_enforcement_failed'];

export const createAnthropicExecutor = (env: NodeJS.ProcessEnv): Executor => ({
  name: 'anthropic',
  run: (call) =>
    CallTracker.perform(call, async (work) => {
      const apiKey = apiKeyOf(env);
      if (!apiKey) return { kind: 'unavailable', message: NO_API_KEY };
      const idleTimeoutMs = call.idleTimeoutMs ?? IDLE_TIMEOUT_MS;
      const connection = connectionOf(env);
      const client = new Anthropic({
        apiKey,
        baseURL: env.ANTHROPIC_BASE_URL?.trim() || null,
        defaultHeaders: { 'x-andon-run': call.runId, 'x-andon-role': call.role },
        timeout: idleTimeoutMs,
        streamIdleTimeout: idleTimeoutMs,
        // The SDK's own retries would skip the budget check and sleep through any retry-after.
        maxRetries: 0,
        ...connection.options,
      });
      return runLoop(new ModelClient(client, work), work).finally(() => connection.close());
    }),
});

async function runLoop<T>(client: ModelClient<T>, work: CallTracker<T>): Promise<Outcome<T>> {
  const { history } = client;
  let mayAskAgain = true;
  while (work.turns < work.maxTurns) {
    const reply = await client.next();
    if ('kind' in reply) return reply;
    const wrongModel = checkModel(work.call.model, fallbackModelIn(reply.content) ?? reply.model);
    if (wrongModel) return wrongModel;

    const text = reply.content.map((block) => (block.type === 'text' ? block.text : '')).join('');
    const uses = reply.content.filter((block) => block.type === 'tool_use');
    const finished = isFinished(reply.stop_reason);
    if ((finished && uses.length > 0) || reply.stop_reason === 'pause_turn') {
      work.note('model', text);
      history.addReply(reply.content);
      const results = [];
      for (const use of uses) results.push({ use, ...(await work.useTool(use.name, use.input)) });
      if (results.length > 0) history.addResults(results);
      else history.addUserText('Go on.');
      continue;
    }

    const outcome =
      reply.stop_reason === 'end_turn'
        ? finalAnswer(work.call.answerSchema, text)
        : unfinished(reply.stop_reason, reply.stop_details);
    if (outcome.kind === 'ok') return outcome;
    work.note('model', text);
    if (!mayAskAgain || !WORTH_ASKING_AGAIN.includes(reply.stop_reason ?? '')) return outcome;
    mayAskAgain = false;
    work.note('asked again', outcome.message);
    history.addReply(finished ? reply.content : []);
    history.addUserText(
      `Your last reply could not be used, and no tool call in it was run. ${outcome.message}\n` +
        'Go on in smaller steps if work remains. Then answer with one JSON object that fits the schema.',
    );
  }
  return outOfTurns(work.maxTurns);
}
