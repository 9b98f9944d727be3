import type { Role } from '@andon/workflow';

export type Reply = { tool: string; input: unknown } | { answer: unknown } | { text: string };
export type Refusal = {
  status: number;
  headers?: Record<string, string>;
  message?: string;
  /** More fields of the error, such as OpenAI's `code` or Anthropic's `details`. */
  error?: object;
};

export interface TokenCounts {
  input_tokens: number;
  output_tokens: number;
  cache_creation_input_tokens: number;
  cache_read_input_tokens: number;
}

export interface TurnOptions {
  /** The stop reason, in place of the natural one. */
  stop?: string;
  /** Of a reply that stops with `refusal`. */
  stopDetails?: { category: string | null; explanation?: string; recommended_model?: string };
  /** The model that takes over once the reply has begun under the name of the one asked for. */
  fallback?: string;
  /** The model that claims to have answered. */
  model?: string;
  delayMs?: number;
  /** In place of 1,000 input tokens and 100 output tokens. */
  usage?: Partial<TokenCounts>;
  /** Sent as a signed thinking block before the reply. With an empty text, it is the whole reply. */
  thinking?: string;
  /** Ends a streamed reply before its stop reason: with an overload event, a closed connection or silence. */
  breaks?: 'error' | 'close' | 'silence';
  /** Played in this turn's place if a tool call of the conversation has failed. */
  onError?: Turn;
}

export type Turn = (Reply | Refusal | { hang: true }) & TurnOptions;

/**
 * For each role its conversations in order, counted per run. The last conversation repeats, and so does the last turn
 * of each. Every request without an assistant message opens a conversation, even one that retries a failed request.
 */
export type Script = Partial<Record<Role, Turn[][]>>;

export function turnAt(script: Script, role: string, conversation: number, turnIndex: number): Turn {
  const conversations = Object.entries(script).find(([name]) => name === role)?.[1] ?? [];
  const turns = conversations[conversation - 1] ?? conversations.at(-1) ?? [];
  return turns[turnIndex] ?? turns.at(-1) ?? { status: 400, message: `The script has no turn for the role "${role}".` };
}
