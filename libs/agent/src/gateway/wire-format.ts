import { createParser } from 'eventsource-parser';
import { z } from 'zod';
import type { ReportedUsage } from '../cost/meter';
import { type Json, parseJson } from '../json';
import type { StopDetails } from '../refusal';
import type { ServiceError } from '../service-error';

/** What a reply says, as far as it came. */
export interface ParsedReply {
  model?: string;
  usage?: ReportedUsage;
  /** In the words of the Messages API. Unset for a reply that broke off. */
  stopReason?: string;
  stopDetails?: StopDetails;
  text: string;
  callsTools: boolean;
  /** An error that followed a 200, with the status that it stands for. */
  error?: ServiceError;
}

/** One of the wire formats in which CLIs talk to models. */
export interface WireFormat {
  /** After the base URL. */
  path: string;
  /** The request, with a bound on its reply and a count of its tokens asked for. */
  bounded(request: Json, outputTokens: number): Json;
  /** `events` are those of a stream, or the one document of a plain reply. */
  read(events: Json[]): ParsedReply;
}

export const atMost = (asked: unknown, most: number): number =>
  typeof asked === 'number' ? Math.min(asked, most) : most;

const errorSchema = z.object({
  type: z.string().nullish(),
  code: z.unknown().optional(),
  message: z.string().nullish(),
  details: z.object({ error_code: z.string() }).optional().catch(undefined),
});

export function errorIn(value: unknown): ParsedReply['error'] {
  const { data } = errorSchema.safeParse(value);
  if (!data) return undefined;
  const kind = `${data.type} ${String(data.code)}`;
  const status = /rate_limit|usage_limit|quota/.test(kind) ? 429 : /invalid|policy/.test(kind) ? 400 : 529;
  return { status, message: data.message ?? kind, codes: [data.type, String(data.code), data.details?.error_code] };
}

type Count = number | null | undefined;

/** OpenAI counts cached tokens among the input. */
export function openAiUsage(input: Count, output: Count, read: Count, written?: Count): ReportedUsage {
  return {
    input_tokens: Math.max(0, (input ?? 0) - (read ?? 0) - (written ?? 0)),
    output_tokens: output,
    cache_read_input_tokens: read,
    cache_creation_input_tokens: written,
  };
}

export function eventsIn(body: string): Json[] {
  const whole = parseJson(body);
  if (whole) return [whole];
  const events: (Json | undefined)[] = [];
  // The blank line ends a last event that the server left open.
  createParser({ onEvent: ({ data }) => events.push(parseJson(data)) }).feed(`${body}\n\n`);
  return events.filter((event) => event !== undefined);
}
