import { EXIT, Refusal } from '@andon/home';
import { untilSignalled } from './shutdown';

/** From now on Ctrl-C aborts this signal in place of ending the process, so that work can end what it started. */
export function interruptSignal(message = 'It was interrupted.'): AbortSignal {
  const stop = new AbortController();
  void untilSignalled().then(() => stop.abort(new Refusal('interrupted', message, EXIT.interrupted)));
  return stop.signal;
}
