import type { Api } from '@andon/client';
import { fold, readEvent, type Run, type RunEvent } from '@andon/run';

export interface RunRecord {
  run: Run;
  turns: number;
  retries: number;
}

/** What a run's view leaves out, from its events. */
export async function recordOf(api: Api, id: string): Promise<RunRecord> {
  const events: RunEvent[] = [];
  for (let after = '0'; ;) {
    const page = await api.events({ run: id, after });
    if (page.events.length === 0) break;
    events.push(...page.events.map(readEvent));
    after = page.cursor;
  }
  const turns = events.map(({ data }) => ('turns' in data ? Number(data.turns ?? 0) : 0));
  return {
    run: fold(events) as Run,
    turns: turns.reduce((sum, count) => sum + count, 0),
    retries: events.filter(({ type }) => type === 'retry.taken').length,
  };
}
