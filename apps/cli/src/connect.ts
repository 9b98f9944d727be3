import type { Api } from '@andon/client';
import type { Connection, EnsureOptions, FoundRun } from '@andon/host';
import { note } from './terminal/output';

/** Loads the client, and the schemas that it needs, only when a command gets this far. */
export async function connect(options?: Omit<EnsureOptions, 'note'>): Promise<Connection> {
  return (await import('@andon/host')).Connection.open(process.env, { ...options, note });
}

/** For a command that makes one request. */
export const withApi = async <T>(request: (api: Api) => Promise<T>): Promise<T> => request((await connect()).api);

export const findRun = async (name: string): Promise<FoundRun> => (await import('@andon/host')).findRun(name, connect);
