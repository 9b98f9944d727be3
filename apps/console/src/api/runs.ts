import type { RunDetail, RunPage, RunSearchQuery, RunView, Tally } from '@andon/protocol';
import { keepPreviousData, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { get, getText } from './client';

export interface Run extends RunView {
  detail: RunDetail;
}

/** What a step is doing, and has cost so far, comes with heartbeats, which are not events. */
const ACTIVITY_MS = 2000;

export const useRun = (id: string): UseQueryResult<Run> =>
  useQuery({
    queryKey: ['run', id],
    queryFn: async ({ signal }): Promise<Run> => {
      const name = encodeURIComponent(id);
      const [view, detail] = await Promise.all([
        get<RunView>(`/api/runs/${name}`, {}, signal),
        get<RunDetail>(`/api/console/runs/${name}`, {}, signal),
      ]);
      return { ...view, detail };
    },
    refetchInterval: ({ state }) => state.data?.status === 'running' && ACTIVITY_MS,
  });

export const useRunSearch = (query: Partial<Record<keyof RunSearchQuery, string>>): UseQueryResult<RunPage> =>
  useQuery({
    queryKey: ['runs', query],
    queryFn: ({ signal }) => get<RunPage>('/api/console/runs', query, signal),
    placeholderData: keepPreviousData,
  });

export const useTally = (): UseQueryResult<Tally> =>
  useQuery({ queryKey: ['runs', 'tally'], queryFn: () => get<Tally>('/api/console/tally') });

export const artifactUrl = (hash: string): string => `/api/artifacts/${hash}`;

export const useArtifact = (hash: string): UseQueryResult<string> =>
  useQuery({
    queryKey: ['artifact', hash],
    queryFn: ({ signal }) => getText(artifactUrl(hash), signal),
    refetchOnWindowFocus: false,
  });
