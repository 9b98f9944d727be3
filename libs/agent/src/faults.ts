import type { Fault } from './executor';
import { oneLine } from './one-line';

/** An alias may be answered by one of its dated snapshots. A snapshot may be answered only by itself. */
export const isSameModel = (asked: string, answered: string): boolean =>
  answered === asked || answered.replace(/[-@](\d{8}|\d{4}(-\d\d-\d\d)?)$/, '') === asked.replace(/-latest$/, '');

export function checkModel(asked: string, answered: string): Fault | undefined {
  if (isSameModel(asked, answered)) return undefined;
  return {
    kind: 'wrong_model',
    message:
      `${asked} was asked for, but ${oneLine(answered, 80)} answered. ` +
      'Give the full name of the model under models in config.yaml, and check any gateway in between.',
  };
}

export const outOfTurns = (maxTurns: number): Fault => ({
  kind: 'failed',
  message: `The agent gave no answer within ${maxTurns} turns. A smaller ticket may fit.`,
});

export const idleTimeout = (who: string, idleTimeoutMs: number): Fault => ({
  kind: 'timed_out',
  message: `${who} was silent for ${idleTimeoutMs / 1000} seconds. Check the network, and try again.`,
});
