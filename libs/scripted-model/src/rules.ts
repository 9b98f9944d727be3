import { z } from 'zod';
import type { Body } from './request';
import type { Turn } from './script';

const blocksSchema = z.array(z.object({ type: z.string() }));

const endsInThinking = ({ role, content }: Body['messages'][number]): boolean =>
  role === 'assistant' && /thinking$/.test(blocksSchema.safeParse(content).data?.at(-1)?.type ?? '');

function rejectionOf(body: Body): string | undefined {
  const { model, messages, max_tokens: maxTokens = 0, output_config: output } = body;
  const mostTokens = model.includes('-4-5') ? 64_000 : 128_000;
  if (maxTokens > mostTokens) return `max_tokens: ${maxTokens} > ${mostTokens}, which is the maximum for ${model}`;
  if (output?.effort && /(haiku|sonnet)-4-5/.test(model)) return 'This model does not support the effort parameter.';
  if (output?.effort === 'xhigh' && /-4-[56]/.test(model)) return "This model does not support effort level 'xhigh'.";
  if (messages.some(endsInThinking)) return 'The final block in an assistant message cannot be `thinking`.';
  if (messages.at(-1)?.role === 'assistant') return 'This model does not support assistant message prefill.';
  return undefined;
}

/** What the real service does with a request, whatever the script says. */
export function turnByRule(body: Body): Turn | undefined {
  const message = rejectionOf(body);
  if (message) return { status: 400, message };
  const schemas = [body.output_config?.format?.schema, ...(body.tools ?? []).map((tool) => tool.input_schema)];
  if (schemas.some((schema) => schema?.properties?.reasoning))
    return { text: '', stop: 'refusal', stopDetails: { category: 'reasoning_extraction' } };
  return undefined;
}
