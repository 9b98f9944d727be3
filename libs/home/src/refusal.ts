import { DiskFullError, isDiskFull } from './disk';

export const EXIT = { ok: 0, failed: 1, usage: 2, needsPerson: 3, cancelled: 4, interrupted: 130 } as const;

/** Ends a command with one message, which names the cause and the remedy. */
export class Refusal extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly exitCode: number = EXIT.usage,
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  // A refused connection to a name with several addresses has no message of its own.
  if (error instanceof AggregateError && !error.message) return messageOf(error.errors[0]);
  return error instanceof Error ? error.message : String(error);
}

/** The code of a system error, such as `ENOENT`. */
export const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;

export function asRefusal(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  if (error instanceof DiskFullError) return new Refusal('disk_full', error.message, EXIT.failed);
  if (isDiskFull(error)) {
    return new Refusal(
      'disk_full',
      `The disk is full (${messageOf(error)}). Free some space, and try again.`,
      EXIT.failed,
    );
  }
  const remedy = '`andon doctor` checks the installation, and ANDON_LOG_LEVEL=debug shows where it happened.';
  return new Refusal('internal', `Andon failed: ${messageOf(error).replace(/\.$/, '')}. ${remedy}`, EXIT.failed);
}
