import { EXIT, Refusal } from '@andon/home';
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
    note('The services did not stop in time, so they are being killed.');
    process.exit(EXIT.failed);
  }, graceMs + STOP_TIMEOUT_MS).unref();
}

/** From now on Ctrl-C aborts this signal in place of ending the process, so that work can end what it started. */
export function interruptSignal(message = 'It was interrupted.'): AbortSignal {
  const stop = new AbortController();
  void untilSignalled().then(() => stop.abort(new Refusal('interrupted', message, EXIT.interrupted)));
  return stop.signal;
}
