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

export const isTransient = (status: number): boolean => status === 408 || status === 409 || status >= 500;

/** What an HTTP error of a model's API means for the step. `loginRemedy` differs by executor. */
export function faultOfStatus(
  status: number,
  detail: string,
  loginRemedy: string,
  retryAfterMs?: number,
  urlSetting = 'ANTHROPIC_BASE_URL',
): Fault {
  const said = `(HTTP ${status}: ${oneLine(detail, 400)})`;
  if (status === 429) {
    const message = `The model's service reports a rate or usage limit ${said}.`;
    return retryAfterMs !== undefined && retryAfterMs > 0
      ? { kind: 'limited', message, retryAfterMs: Math.ceil(retryAfterMs) }
      : { kind: 'limited', message };
  }
  if (status === 401) return { kind: 'login_expired', message: `The credentials were refused ${said}. ${loginRemedy}` };
  if (status === 402 || status === 403 || status === 404) {
    const remedy = `Check the model's name under models in config.yaml, the account's access and ${urlSetting}.`;
    return { kind: 'unavailable', message: `The model cannot be used ${said}. ${remedy}` };
  }
  if (isTransient(status)) {
    return { kind: 'unavailable', message: `The model's service keeps failing ${said}. Try again later.` };
  }
  return { kind: 'failed', message: `The model's service refused the request ${said}.` };
}

export const outOfTurns = (maxTurns: number): Fault => ({
  kind: 'failed',
  message: `The agent gave no answer within ${maxTurns} turns. A smaller ticket may fit.`,
});

export const wentSilent = (who: string, idleTimeoutMs: number): Fault => ({
  kind: 'timed_out',
  message: `${who} was silent for ${idleTimeoutMs / 1000} seconds. Check the network, and try again.`,
});
