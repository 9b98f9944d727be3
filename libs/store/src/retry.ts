import pRetry from 'p-retry';
import pg from 'pg';
import { QueryFailedError } from 'typeorm';

const OUTAGE_TIMEOUT_MS = 60_000;

/** Only a person makes room, which takes longer than a restart. */
const FULL_DISK_FACTOR = 10;

const DISK_FULL = '53100';
/** SQLSTATEs of a lost connection, and of a server that is stopping or starting. */
const UNAVAILABLE = /^(08|57P0[123])/;

export const isDatabaseFull = (error: unknown): boolean => (error as { code?: string } | undefined)?.code === DISK_FULL;

function isOutage(error: Error): boolean {
  const cause: unknown = error instanceof QueryFailedError ? error.driverError : error;
  return !(cause instanceof pg.DatabaseError) || UNAVAILABLE.test(cause.code ?? '');
}

/** Waits out a restart of the server, or its full disk. Only for statements that may run twice, as a lost answer repeats one. */
export function retryOutages<T>(statement: () => Promise<T>, timeoutMs = OUTAGE_TIMEOUT_MS): Promise<T> {
  const outageEndsMs = Date.now() + timeoutMs;
  return pRetry(statement, {
    retries: Infinity,
    minTimeout: 100,
    maxTimeout: 1000,
    maxRetryTime: FULL_DISK_FACTOR * timeoutMs,
    unref: true,
    shouldRetry: ({ error }) => isDatabaseFull(error) || (isOutage(error) && Date.now() < outageEndsMs),
  });
}
