import { Refusal } from '@andon/home';

const LOG_LEVELS = ['trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent'];

export function checkLogLevel({ ANDON_LOG_LEVEL: level }: NodeJS.ProcessEnv): void {
  if (!level || LOG_LEVELS.includes(level)) return;
  throw new Refusal('bad_setting', `ANDON_LOG_LEVEL is "${level}". Set it to one of ${LOG_LEVELS.join(', ')}.`);
}

export function idleMsOf(env: NodeJS.ProcessEnv): number {
  const seconds = Number(env.ANDON_IDLE_SECONDS || 600);
  if (seconds > 0) return seconds * 1000;
  throw new Refusal('bad_setting', `ANDON_IDLE_SECONDS is "${env.ANDON_IDLE_SECONDS}". Set it to a number above 0.`);
}

export interface Tuning {
  /** Steps at once, in each step service of this process. */
  concurrency?: number;
  drainMs: number;
  monitorPort?: number;
}

export const RANGES = { concurrency: [1, 1000], drainSeconds: [0, 86_400], monitorPort: [0, 65_535] } as const;
export const DRAIN_SECONDS = 60;

export type TuningFlags = Partial<Record<keyof typeof RANGES, number>>;

/** A flag wins over its variable. */
export function tuningOf(env: NodeJS.ProcessEnv, flags: TuningFlags = {}): Tuning {
  const read = (name: keyof typeof RANGES, variable: string): number | undefined => {
    const [text, [least, most]] = [env[variable]?.trim(), RANGES[name]];
    if (flags[name] !== undefined || !text) return flags[name];
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new Refusal('bad_setting', `${variable} is "${text}". Set it to a whole number from ${least} to ${most}.`);
  };
  return {
    concurrency: read('concurrency', 'ANDON_CONCURRENCY'),
    drainMs: (read('drainSeconds', 'ANDON_DRAIN_SECONDS') ?? DRAIN_SECONDS) * 1000,
    monitorPort: read('monitorPort', 'ANDON_MONITOR_PORT'),
  };
}
