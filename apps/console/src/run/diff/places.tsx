import { urlOf } from '@andon/client/browser';
import { useEffect, useRef, type ReactNode } from 'react';
import { useLocation } from 'react-router';

const HOLD_MS = 5000;

/** The place where the diff starts. No file has this name. */
export const TOP = '/';

export const fileOf = ({ file }: { file: string }): string => file.replace(/^(\.|\/workspace)\//, '');

export const placeOf = (finding: { file: string; line: number }): string =>
  finding.line > 0 ? `${fileOf(finding)}:${finding.line}` : fileOf(finding);

export const diffUrl = (run: string, at: string, commit?: string): string => urlOf(`/runs/${run}/diff`, { commit, at });

/** Takes the eye and the keyboard here when the address names this place. A fragment cannot: lines are drawn late. */
export function Place({ name }: { name: string }): ReactNode {
  const { key, search } = useLocation();
  const isSought = new URLSearchParams(search).get('at') === name;
  const mark = useRef<HTMLSpanElement>(null);
  useEffect(() => {
    if (!isSought) return undefined;
    // Lines above it grow as they are drawn and wrapped, so it is held in view until the person takes over.
    const holding = new ResizeObserver(() => mark.current?.scrollIntoView());
    const left = new AbortController();
    const signal = AbortSignal.any([left.signal, AbortSignal.timeout(HOLD_MS)]);
    signal.addEventListener('abort', () => holding.disconnect());
    for (const type of ['wheel', 'pointerdown', 'keydown']) addEventListener(type, () => left.abort(), { signal });
    // After the shell has gone to the top of a new page.
    requestAnimationFrame(() => {
      if (signal.aborted) return;
      mark.current?.focus({ preventScroll: true });
      holding.observe(document.body);
    });
    return () => left.abort();
  }, [isSought, key]);
  return <span ref={mark} className="place" tabIndex={-1} />;
}
