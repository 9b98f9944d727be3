import type {
  explainRequestSchema,
  Explanation,
  retryRequestSchema,
  startRequestSchema,
  ticketRequestSchema,
} from '@andon/protocol';
import type { z } from 'zod';
import type { Sender } from './idempotency';

/** What the API asks of intake, because it takes git, a forge or the executors. A run is answered by its id. */
export interface IntakeCalls {
  startFromUpload: (request: z.output<typeof startRequestSchema>, sender: Sender) => Promise<string>;
  startFromTicket: (request: z.output<typeof ticketRequestSchema>, sender: Sender) => Promise<string>;
  retry: (runId: string, request: z.output<typeof retryRequestSchema>, sender: Sender) => Promise<string>;
  explain: (request: z.output<typeof explainRequestSchema>) => Promise<Explanation>;
}

/**
 * A call's arguments can be larger than a message, and may hold credentials, which the store must never see. So intake
 * fetches them from `subject` in parts.
 */
export interface IntakeCall {
  method: keyof IntakeCalls;
  subject: string;
  bytes: number;
}
