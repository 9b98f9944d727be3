import type { ReactNode } from 'react';
import { useMay } from './session';

export type Section = [name: string, path: string, icon: string];

const SECTIONS: Section[] = [
  ['Inbox', '/', 'M2 9l2-6h8l2 6v4H2zm0 0h3.5l1 2h3l1-2H14'],
  ['Runs', '/runs', 'M4.5 2.5v11l9-5.5z'],
  ['Overview', '/overview', 'M3 13.5v-5m5 5v-11m5 11V6'],
  ['Fleet', '/fleet', 'M2 2.5h12v4H2zm0 7h12v4H2zm2.5-5h.01m-.01 7h.01'],
  ['Audit', '/audit', 'M8 1.5l5.5 2V8c0 3-2.5 5.5-5.5 6.5C5 13.5 2.5 11 2.5 8V3.5zM5.5 8l2 2 3-4'],
  ['Library', '/library', 'M8 4C6.5 2.5 4 2.5 2 3v10c2-.5 4.5-.5 6 1 1.5-1.5 4-1.5 6-1V3c-2-.5-4.5-.5-6 1v10'],
  ['Projects', '/projects', 'M2 3h4l2 2h6v8H2z'],
  ['Credentials', '/credentials', 'M3 7h10v7H3zm2 0V5a3 3 0 0 1 6 0v2'],
];

export function useSections(): Section[] {
  const isAdmin = useMay('admin');
  return SECTIONS.filter(([, path]) => isAdmin || path !== '/credentials');
}

export const Icon = ({ shape }: { shape: string }): ReactNode => (
  <svg className="icon" viewBox="0 0 16 16" aria-hidden="true">
    <path d={shape} />
  </svg>
);
