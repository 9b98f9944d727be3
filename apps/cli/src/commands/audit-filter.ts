import { Refusal } from '@andon/home';
import { type AuditFilter, auditFilterSchema } from '@andon/protocol';
import { z } from 'zod';

const DAY_MS = 86_400_000;
const UNITS_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: DAY_MS, w: 7 * DAY_MS };

/** A date names a whole day, so as an end it includes that day. */
export function instantOf(given: string, end: 'since' | 'until', nowMs: number): string {
  const text = given.trim().replace(' ', 'T');
  const [, count, unit = ''] = /^(\d{1,4})([smhdw])$/.exec(text) ?? [];
  if (count) return new Date(nowMs - Number(count) * (UNITS_MS[unit] ?? 0)).toISOString();
  if (z.iso.date().safeParse(text).success) {
    return new Date(Date.parse(text) + (end === 'until' ? DAY_MS : 0)).toISOString();
  }
  const zoned = /(Z|[+-]\d\d:\d\d)$/.test(text) ? text : `${text}Z`;
  const exact = zoned.replace(/(T\d\d:\d\d)(?=[Z+-])/, '$1:00');
  if (z.iso.datetime({ offset: true }).safeParse(exact).success) return new Date(exact).toISOString();
  throw new Refusal(
    'bad_usage',
    `--${end} is not a time. Write it like 2027-01-31, 2027-01-31T09:00+01:00, 36h or 7d.`,
  );
}

export function filterOf({ project, actor, type, commit, since, until }: AuditFilter): AuditFilter {
  const times = {
    since: since && instantOf(since, 'since', Date.now()),
    until: until && instantOf(until, 'until', Date.now()),
  };
  if (times.since && times.until && times.since >= times.until) {
    throw new Refusal('bad_usage', '--since must be before --until.');
  }
  const { data, error } = auditFilterSchema.safeParse({ project, actor, type, commit, ...times });
  if (data) return data;
  throw new Refusal('bad_usage', `--${String(error.issues[0]?.path[0])} ${error.issues[0]?.message}.`);
}
