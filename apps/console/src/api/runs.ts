import type { RunDetail, RunPage, RunSearchQuery, RunView, RunCounts } from '@andon/protocol';
import { keepPreviousData, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { api, useRead } from './client';

export interface Run extends RunView {
  detail: RunDetail;
}

/** What a step is doing, and has cost so far, comes with heartbeats, which are not events. */
const ACTIVITY_MS = 2000;

export const useRun = (id: string): UseQueryResult<Run> =>
  useQuery({
    queryKey: ['run', id],
    queryFn: async ({ signal }): Promise<Run> => {
      const [view, detail] = await Promise.all([api.until(signal).run(id), api.until(signal).runDetail(id)]);
      return { ...view, detail };
    },
    refetchInterval: ({ state }) => state.data?.status === 'running' && ACTIVITY_MS,
  });

export const useRunSearch = (query: Partial<Record<keyof RunSearchQuery, string>>): UseQueryResult<RunPage> =>
  useQuery({
    queryKey: ['runs', query],
    queryFn: ({ signal }) => api.until(signal).searchRuns(query),
    placeholderData: keepPreviousData,
  });

export const useRunCounts = (): UseQueryResult<RunCounts> => useRead(['runs', 'tally'], () => api.runCounts());

export const artifactUrl = (hash: string): string => `/api/artifacts/${hash}`;

export const useArtifact = (hash: string): UseQueryResult<string> =>
  useQuery({
    queryKey: ['artifact', hash],
    queryFn: async ({ signal }) => (await api.fetch(artifactUrl(hash), { signal })).text(),
    refetchOnWindowFocus: false,
  });
