import { ApiError } from '../api-error';

/** The database no longer holds what was signed. */
export class Contradiction extends ApiError {
  constructor(readonly finding: string) {
    super(
      409,
      'log_contradicted',
      `Andon signs nothing more, because ${finding}. Find out who changed the database, and check ANDON_AUDIT_KEY. ` +
        'After a restore or a change of key, an admin runs `andon audit restart --reason "…"`.',
    );
  }
}

export function findingOf(error: unknown): Contradiction {
  if (error instanceof Contradiction) return error;
  throw error;
}
