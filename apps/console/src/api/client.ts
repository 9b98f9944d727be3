import type { ErrorView } from '@andon/protocol';
import { QueryClient, useMutation, type UseMutationResult } from '@tanstack/react-query';
import { csrfHeader } from './csrf-token';

export const CALLER = ['caller'];

export class ApiRefusal extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly code?: string,
  ) {
    super(message);
  }

  /** Whether asking again would get the same answer. */
  get isFinal(): boolean {
    return this.status < 500 && this.status !== 429;
  }
}

export const queries = new QueryClient({
  defaultOptions: {
    // Andon is often on this very machine, where it answers while the browser thinks itself offline.
    queries: { networkMode: 'always', retry: (failures, error) => failures < 1 && !(error instanceof ApiRefusal) },
    mutations: { networkMode: 'always', gcTime: 0 },
  },
});

type Query = Record<string, string | number | undefined>;

export function urlOf(path: string, query: Query): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== '');
  return given.length > 0
    ? `${path}?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`
    : path;
}

/** Leads through the identity provider, and back to this page. */
export const signInUrl = (query: Query = {}): string =>
  urlOf('/api/auth/sign-in', { next: location.pathname + location.search, ...query });

export async function request(
  url: string,
  init: RequestInit & { headers?: Record<string, string> },
): Promise<Response> {
  const response = await fetch(url, { ...init, headers: { ...init.headers, ...csrfHeader() } }).catch(
    (cause: unknown) => {
      throw new Error('Andon does not answer. `andon status` shows whether it runs.', { cause });
    },
  );
  if (response.ok) return response;
  if (response.status === 401) queries.setQueryData(CALLER, null);
  // A proxy in between answers with a page of its own.
  const body = (await response.json().catch(() => ({}))) as Partial<ErrorView>;
  // The provider most often still knows the person, and sends them straight back.
  if (body.code === 'sign_in_again') location.assign(signInUrl());
  throw new ApiRefusal(
    response.status,
    body.message ?? `The server answered with status ${response.status}.`,
    body.code,
  );
}

/** A connection can die without a word, as when a laptop sleeps. */
export const PATIENCE_MS = 30_000;

export async function get<T>(path: string, query: Query = {}, stop?: AbortSignal): Promise<T> {
  const signal = AbortSignal.any([AbortSignal.timeout(PATIENCE_MS), ...(stop ? [stop] : [])]);
  return (await request(urlOf(path, query), { signal })).json() as Promise<T>;
}

export const getText = async (url: string, signal: AbortSignal): Promise<string> =>
  (await request(url, { signal })).text();

export const getBlob = async (url: string, signal: AbortSignal): Promise<Blob> =>
  (await request(url, { signal })).blob();

export async function send<T>(
  method: 'POST' | 'PUT' | 'DELETE',
  url: string,
  body?: object,
  more: Record<string, string> = {},
): Promise<T> {
  const headers = { ...more, ...(body && { 'content-type': 'application/json' }) };
  return (await request(url, { method, headers, body: body && JSON.stringify(body) })).json() as Promise<T>;
}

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
