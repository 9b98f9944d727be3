import type { LoggerService } from '@nestjs/common';
import { destination, pino, stdTimeFunctions, type Logger } from 'pino';

export const log: Logger = pino({ level: process.env.ANDON_LOG_LEVEL ?? 'warn', timestamp: stdTimeFunctions.isoTime, formatters: { level: (level) => ({ level }) } }, destination({ dest: 2, sync: true }));

export const nestLogger: LoggerService = {
  log: (message: unknown) => log.debug(message),
  debug: (message: unknown) => log.debug(message),
  warn: (message: unknown) => log.warn(message),
  error: (message: unknown) => log.error(message),
};
