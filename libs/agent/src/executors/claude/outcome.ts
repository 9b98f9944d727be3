import type { ZodType } from 'zod';
import { checkAnswer, isFinished, unfinished } from '../../answer';
import type { Fault, Outcome } from '../../executor';
import { outOfTurns } from '../../faults';
import { oneLine } from '../../one-line';
import { faultOfError } from '../../service-error';
import type { ToolDefinition } from '../../toolbox/tool';
import { ACCESS, SIGN_IN_REMEDY } from './installation';
import type { InitMessage, ResultMessage } from './messages';
import { SERVER_NAME, TOOL_PREFIX } from '../../cli/tool-server';

export const ANSWER_TOOL = 'StructuredOutput';

/** What the CLI said before its result. */
export interface Observed {
  isInitChecked: boolean;
  hasModelReplied: boolean;
  /** The CLI's name for its latest error, such as "authentication_failed". */
  error?: string;
  limitResetsAtMs?: number;
}

/** The CLI ignores flags that it cannot honour and servers that it cannot reach, so its own account is checked. */
export function checkInit(init: InitMessage, definitions: readonly ToolDefinition[]): Fault | undefined {
  const expected = [ANSWER_TOOL, ...definitions.map(({ name }) => TOOL_PREFIX + name)];
  const connected = init.mcp_servers.some(({ name, status }) => name === SERVER_NAME && status === 'connected');
  const problems = [
    ...(connected ? [] : ['it did not connect to the toolbox']),
    ...init.mcp_servers
      .filter(({ name }) => name !== SERVER_NAME)
      .map(({ name }) => `it loaded the MCP server ${name}`),
    ...init.tools.filter((tool) => !expected.includes(tool)).map((tool) => `it offers the tool ${tool}`),
    ...expected.filter((tool) => !init.tools.includes(tool)).map((tool) => `it lacks the tool ${tool}`),
  ];
  return problems.length > 0 ? notConfined(problems.join(', ')) : undefined;
}

const notConfined = (problem: string): Fault => ({
  kind: 'unavailable',
  message:
    `Claude Code did not start with exactly the role's tools: ${oneLine(problem, 300)}. ` +
    'Update it and check its managed settings, or set "executor: anthropic" in config.yaml.',
});

/** Errors come first, because the CLI labels most of them "success". */
export function readResult<T>(result: ResultMessage, seen: Observed, schema: ZodType<T>, maxTurns: number): Outcome<T> {
  const detail = oneLine([result.result ?? '', ...result.errors].join(' '), 400) || oneLine(result.subtype, 60);
  if (result.is_error && seen.error === 'authentication_failed') {
    return { kind: 'login_expired', message: `Claude Code has no valid login (${detail}). ${SIGN_IN_REMEDY}` };
  }
  const status = result.api_error_status ?? (result.is_error && seen.error === 'rate_limit' ? 429 : undefined);
  if (status) {
    const codes = [result.api_error_type, result.api_error_code, seen.error];
    const retryAfterMs = seen.limitResetsAtMs && seen.limitResetsAtMs - Date.now();
    return faultOfError({ status, message: detail, codes, retryAfterMs }, ACCESS);
  }
  if (result.subtype === 'error_max_turns') return outOfTurns(maxTurns);
  if (result.is_error || result.subtype !== 'success') {
    const kind = seen.error === 'server_error' ? 'unavailable' : 'failed';
    return { kind, message: `Claude Code ended with an error: ${detail}` };
  }
  if (!seen.isInitChecked) return notConfined('it never listed its tools');
  if (!seen.hasModelReplied) return { kind: 'failed', message: `Claude Code ended without asking a model: ${detail}` };
  if (result.stop_reason && !isFinished(result.stop_reason)) return unfinished(result.stop_reason);
  if (result.structured_output == null)
    return { kind: 'failed', message: 'The agent ended without a structured answer.' };
  return checkAnswer(schema, result.structured_output);
}
