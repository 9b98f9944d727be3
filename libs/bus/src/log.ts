import type { LoggerService } from '@nestjs/common';
import { destination, pino, stdSerializers, stdTimeFunctions, type Logger } from 'pino';

/** An error's other fields are left out. Those of a failed query hold its parameters: tickets, code and credentials. */
function describeError(error: unknown): unknown {
  if (!(error instanceof Error)) return error;
  const { type, message, stack } = stdSerializers.err(error);
  return { type, message, code: (error as NodeJS.ErrnoException).code, stack };
}

export const log: Logger = pino(
  {
    level: process.env.ANDON_LOG_LEVEL || 'warn',
    timestamp: stdTimeFunctions.isoTime,
    formatters: { level: (level) => ({ level }) },
    serializers: { err: describeError },
  },
  // Lines that cannot be written, as on a full disk, wait up to this size. They must not end the process.
  destination({ dest: 2, sync: true, maxLength: 4 * 2 ** 20 }).on('error', () => undefined),
);

export const nestLogger: LoggerService = {
  log: (message: unknown) => log.debug(message),
  debug: (message: unknown) => log.debug(message),
  warn: (message: unknown) => log.warn(message),
  error: (message: unknown) => log.error(message),
};
