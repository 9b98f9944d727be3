import { ApiError } from '@andon/client/browser';
import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { signInUrl } from '../api/client';
import { Prose } from './text';

export const Empty = ({ title, children }: { title: string; children?: ReactNode }): ReactNode => (
  <div className="empty">
    <strong>{title}</strong>
    {children && <div>{children}</div>}
  </div>
);

export const Problem = ({ error, retry }: { error: Error | null; retry?: () => unknown }): ReactNode =>
  error && (
    <div className="notice bad" role="alert">
      <Prose text={error.message} />
      {error instanceof ApiError && error.code === 'confirm_role' && (
        <a className="button" href={signInUrl({ confirm: 1 })}>
          Confirm my role
        </a>
      )}
      {retry && (
        <button type="button" onClick={retry}>
          Try again
        </button>
      )}
    </div>
  );

export const Loading = (): ReactNode => (
  <div className="loading" role="status" aria-label="Loading">
    <i />
    <i />
    <i />
  </div>
);

/** What was read stays on the page through an outage, under a warning. It goes when the API refuses it. */
export function Loaded<T>({
  query,
  children,
}: {
  query: UseQueryResult<T>;
  children: (data: T) => ReactNode;
}): ReactNode {
  const { data, error, refetch } = query;
  const refused = error instanceof ApiError && error.isFinal;
  if (data === undefined && !error) return <Loading />;
  return (
    <>
      <Problem error={error} retry={refused ? undefined : () => refetch()} />
      {data !== undefined && !refused && children(data)}
    </>
  );
}
