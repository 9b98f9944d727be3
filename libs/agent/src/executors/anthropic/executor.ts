import { proxiedFetch } from '@andon/egress/outgoing';
import Anthropic from '@anthropic-ai/sdk';
import { finalAnswer, isFinished, unfinished } from '../../answer';
import type { CallTracker } from '../../call-tracker';
import type { Outcome } from '../../executor';
import { checkModel, outOfTurns } from '../../faults';
import { fallbackModelIn } from '../../refusal';
import { apiKeyOf, type RunAgent } from '../adapter';
import { API_KEY, NO_API_KEY } from './api-key';
import { ModelClient } from './model-client';

const IDLE_TIMEOUT_MS = 5 * 60_000;
const WORTH_ASKING_AGAIN = ['end_turn', 'max_tokens', 'schema_enforcement_failed'];

export const run: RunAgent = async (tracker, { env }) => {
  const { runId, role, idleTimeoutMs = IDLE_TIMEOUT_MS } = tracker.call;
  const apiKey = apiKeyOf(env, API_KEY);
  if (!apiKey) return { kind: 'unavailable', message: NO_API_KEY };
  const sdk = new Anthropic({
    apiKey,
    baseURL: env.ANTHROPIC_BASE_URL?.trim() || null,
    defaultHeaders: { 'x-andon-run': runId, 'x-andon-role': role },
    timeout: idleTimeoutMs,
    streamIdleTimeout: idleTimeoutMs,
    // The SDK's own retries would skip the budget check and sleep through any retry-after.
    maxRetries: 0,
    fetch: proxiedFetch(env),
  });
  return runLoop(new ModelClient(sdk, tracker), tracker);
};

async function runLoop<T>(client: ModelClient<T>, tracker: CallTracker<T>): Promise<Outcome<T>> {
  const { history } = client;
  let mayAskAgain = true;
  while (tracker.turns < tracker.maxTurns) {
    const reply = await client.next();
    if ('kind' in reply) return reply;
    const wrongModel = checkModel(tracker.call.model, fallbackModelIn(reply.content) ?? reply.model);
    if (wrongModel) return wrongModel;

    const text = reply.content.map((block) => (block.type === 'text' ? block.text : '')).join('');
    const uses = reply.content.filter((block) => block.type === 'tool_use');
    const finished = isFinished(reply.stop_reason);
    if ((finished && uses.length > 0) || reply.stop_reason === 'pause_turn') {
      tracker.note('model', text);
      history.addReply(reply.content);
      const results = [];
      for (const use of uses) results.push({ use, ...(await tracker.useTool(use.name, use.input)) });
      if (results.length > 0) history.addResults(results);
      else history.addUserText('Go on.');
      continue;
    }

    const outcome =
      reply.stop_reason === 'end_turn'
        ? finalAnswer(tracker.call.answerSchema, text)
        : unfinished(reply.stop_reason, reply.stop_details);
    if (outcome.kind === 'ok') return outcome;
    tracker.note('model', text);
    if (!mayAskAgain || !WORTH_ASKING_AGAIN.includes(reply.stop_reason ?? '')) return outcome;
    mayAskAgain = false;
    tracker.note('asked again', outcome.message);
    history.addReply(finished ? reply.content : []);
    history.addUserText(
      `Your last reply could not be used, and no tool call in it was run. ${outcome.message}\n` +
        'Go on in smaller steps if work remains. Then answer with one JSON object that fits the schema.',
    );
  }
  return outOfTurns(tracker.maxTurns);
}
