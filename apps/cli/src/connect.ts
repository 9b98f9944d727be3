import type { Connection, EnsureOptions } from '@andon/host';
import { note } from './terminal/output';

/** Loads the client, and the schemas that it needs, only when a command gets this far. */
export async function connect(options?: Omit<EnsureOptions, 'note'>): Promise<Connection> {
  return (await import('@andon/host')).Connection.open(process.env, { ...options, note });
}
