import { ApiError, BrowserApi, type Query, urlOf } from '@andon/client/browser';
import { QueryClient, useMutation, type UseMutationResult, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { csrfHeader } from './csrf-token';

export const CALLER = ['caller'];

export const queries = new QueryClient({
  defaultOptions: {
    // Andon is often on this very machine, where it answers while the browser thinks itself offline.
    queries: { networkMode: 'always', retry: (failures, error) => failures < 1 && !(error instanceof ApiError) },
    mutations: { networkMode: 'always', gcTime: 0 },
  },
});

/** Leads through the identity provider, and back to this page. */
export const signInUrl = (query: Query = {}): string =>
  urlOf('/api/auth/sign-in', { next: location.pathname + location.search, ...query });

export const api = new BrowserApi({
  headers: csrfHeader,
  onError({ status, code }) {
    if (status === 401) queries.setQueryData(CALLER, null);
    // The provider most often still knows the person, and sends them straight back.
    if (code === 'sign_in_again') location.assign(signInUrl());
  },
});

/** Reads from the API, and again every `everyMs` if that is given. `key` must hold all that `read` depends on. */
export const useRead = <T>(
  key: unknown[],
  read: (api: BrowserApi) => Promise<T>,
  everyMs?: number,
): UseQueryResult<T> =>
  useQuery({ queryKey: key, queryFn: ({ signal }) => read(api.until(signal)), refetchInterval: everyMs });

/** Something that a person does. It counts as under way until the page shows its effect. */
export const useAction = <Reply, Input = void>(
  act: (input: Input) => Promise<Reply>,
  then?: (reply: Reply) => unknown,
): UseMutationResult<Reply, Error, Input> =>
  useMutation({
    mutationFn: act,
    onSuccess: async (reply) => {
      await queries.invalidateQueries();
      then?.(reply);
    },
  });
