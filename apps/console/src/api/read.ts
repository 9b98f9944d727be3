import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { get } from './client';

/** Reads a route, and again every `everyMs` if that is given. */
export const useRead = <T>(
  path: string,
  query: Record<string, string | undefined> = {},
  everyMs?: number,
): UseQueryResult<T> =>
  useQuery({ queryKey: [path, query], queryFn: ({ signal }) => get<T>(path, query, signal), refetchInterval: everyMs });
