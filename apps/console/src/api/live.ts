import { READ_TIMEOUT_MS } from '@andon/client/browser';
import type { EventPage, EventView } from '@andon/protocol';
import type { Query, QueryClient } from '@tanstack/react-query';
import { useSyncExternalStore } from 'react';
import { api } from './client';

const KEPT_EVENTS = 100;
const WAIT_MS = READ_TIMEOUT_MS - 10_000;
const INTERVAL_MS = 400;
const RETRY_MS = 2000;
const HIDDEN_INTERVAL_MS = 20_000;

interface Live {
  connected: boolean;
  /** Newest first. */
  events: EventView[];
}

let live: Live = { connected: true, events: [] };
const listeners = new Set<() => void>();

function update(changes: Partial<Live>): void {
  live = { ...live, ...changes };
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export const useLive = <Key extends keyof Live>(key: Key): Live[Key] =>
  useSyncExternalStore(subscribe, () => live[key]);

/** Ends early when the tab comes to the front. */
function pause(ms: number): Promise<unknown> {
  const signal = AbortSignal.timeout(ms);
  return new Promise((resolve) => {
    signal.addEventListener('abort', resolve);
    document.addEventListener('visibilitychange', resolve, { signal });
  });
}

async function refresh(client: QueryClient, predicate: (query: Query) => boolean): Promise<void> {
  // An answer that is under way may have been read before the event, so it does not count.
  await client.refetchQueries({ predicate, fetchStatus: 'fetching' }, { cancelRefetch: false });
  await client.invalidateQueries({ predicate });
}

/** Keys that start with `runs` follow every run, and `run`, ID follows one. */
const touchedBy =
  (events: readonly EventView[]) =>
  ({ queryKey: [kind, id] }: Query): boolean =>
    events.some(({ runId }) => (kind === 'runs' ? runId !== null : kind === 'run' && runId === id));

/** Follows the log from a position in it. After a dropped connection it goes on from there, so nothing is missed. */
export async function followLog(client: QueryClient, stop: AbortSignal): Promise<void> {
  let cursor: string | undefined;
  let behind = true;
  while (!stop.aborted) {
    try {
      if (behind) {
        const { position } = await api.until(stop).runCounts();
        // A log that was restored from a backup ends before the cursor, which would then never move again.
        if (cursor === undefined || Number(cursor) > position) {
          cursor = String(Math.max(0, position - KEPT_EVENTS));
          update({ events: [] });
        }
      }
      // A browser has six connections to a host, so tabs in the background do not hold one open.
      const waitMs = behind || document.hidden ? 0 : WAIT_MS;
      const page: EventPage = await api.until(stop).events({ after: cursor, waitMs });
      cursor = page.cursor;
      update({ connected: true, events: [...page.events.toReversed(), ...live.events].slice(0, KEPT_EVENTS) });
      const touched = touchedBy(page.events);
      const missed = (query: Query): boolean =>
        query.state.status === 'error' || ['run', 'runs'].includes(String(query.queryKey[0]));
      await refresh(client, behind ? missed : touched);
      behind = false;
      await pause(document.hidden ? HIDDEN_INTERVAL_MS : INTERVAL_MS);
    } catch {
      if (stop.aborted) return;
      behind = true;
      update({ connected: false });
      await pause(RETRY_MS);
    }
  }
}
