import { useSyncExternalStore, type ReactNode } from 'react';

function everySecond(tick: () => void): () => void {
  const timer = setInterval(tick, 1000);
  return () => clearInterval(timer);
}

/** The clock, which moves on in steps of `stepMs`. */
export const useNow = (stepMs: number): number =>
  useSyncExternalStore(everySecond, () => Math.floor(Date.now() / stepMs) * stepMs);

const exact = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' });
const day = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' });

export const Moment = ({ at }: { at: string }): ReactNode => (
  <time dateTime={at} title={at}>
    {exact.format(new Date(at))}
  </time>
);

function agoOf(at: Date, nowMs: number): string {
  const minutes = Math.floor((nowMs - at.getTime()) / 60_000);
  if (minutes < 1) return 'just now';
  if (minutes < 60) return `${minutes} min ago`;
  if (minutes < 48 * 60) return `${Math.floor(minutes / 60)} h ago`;
  return minutes < 14 * 1440 ? `${Math.floor(minutes / 1440)} days ago` : day.format(at);
}

export const Ago = ({ at }: { at: string }): ReactNode => (
  <time dateTime={at} title={exact.format(new Date(at))}>
    {agoOf(new Date(at), useNow(15_000))}
  </time>
);
