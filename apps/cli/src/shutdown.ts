import { EXIT } from '@andon/home';
import { note } from './terminal/output';

const STOP_TIMEOUT_MS = 25_000;

/** Resolves on the first request to end. Later ones are ignored: `npm start` passes a Ctrl-C on a second time. */
export function untilSignalled(): Promise<NodeJS.Signals> {
  return new Promise((resolve) => {
    for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(name, () => resolve(name));
  });
}

/** Ends the process if a clean stop hangs. The log is the record, so that loses nothing. */
export function boundShutdown(graceMs = 0): void {
  setTimeout(() => {
    note('The services did not stop in time, and are ended.');
    process.exit(EXIT.failed);
  }, graceMs + STOP_TIMEOUT_MS).unref();
}
