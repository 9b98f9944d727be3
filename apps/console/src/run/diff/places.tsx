import { useEffect, useRef, type ReactNode } from 'react';
import { useLocation } from 'react-router';
import { urlOf } from '../../api/client';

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
    // After the shell has gone to the top of a new page.
    const frame = requestAnimationFrame(() => {
      mark.current?.focus({ preventScroll: true });
      mark.current?.scrollIntoView();
    });
    return () => cancelAnimationFrame(frame);
  }, [isSought, key]);
  return <span ref={mark} className="place" tabIndex={-1} />;
}
