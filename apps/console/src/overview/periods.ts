import type { StatsView } from '@andon/protocol';

const DAY_MS = 86_400_000;

export type Period = StatsView['days'][number];

/** The last `count` UTC days, quiet ones included, summed in periods of `length` days. A period has its first day's name. */
export function periodsOf(days: Period[], count: number, length: number, nowMs: number): Period[] {
  const dayAt = (index: number): string => new Date(nowMs - (count - 1 - index) * DAY_MS).toISOString().slice(0, 10);
  return Array.from({ length: Math.ceil(count / length) }, (_, index) => {
    const [day, next] = [dayAt(index * length), dayAt((index + 1) * length)];
    const within = days.filter((each) => each.day >= day && each.day < next);
    const sum = (key: Exclude<keyof Period, 'day'>): number => within.reduce((total, each) => total + each[key], 0);
    return { day, opened: sum('opened'), accepted: sum('accepted'), costUsd: sum('costUsd') };
  });
}
