import { contradictionMessage } from '@andon/audit';
import { RequestRefusal } from '@andon/run-requests';

/** The database no longer holds what was signed. */
export class Contradiction extends RequestRefusal {
  constructor(readonly finding: string) {
    super('conflict', 'log_contradicted', contradictionMessage(finding));
  }
}

export function asContradiction(error: unknown): Contradiction {
  if (error instanceof Contradiction) return error;
  throw error;
}
