import { Refusal } from '../refusal';

const LOG_LEVELS = ['trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent'];

export function checkLogLevel({ ANDON_LOG_LEVEL: level = 'warn' }: NodeJS.ProcessEnv): void {
  if (LOG_LEVELS.includes(level)) return;
  throw new Refusal('bad_setting', `ANDON_LOG_LEVEL is "${level}". Set it to one of ${LOG_LEVELS.join(', ')}.`);
}

export function idleMsOf(env: NodeJS.ProcessEnv): number {
  const seconds = Number(env.ANDON_IDLE_SECONDS || 600);
  if (seconds > 0) return seconds * 1000;
  throw new Refusal('bad_setting', `ANDON_IDLE_SECONDS is "${env.ANDON_IDLE_SECONDS}". Set it to a number above 0.`);
}
