import type { EnsureOptions } from '../stack/ensure';
import type { Connection } from './connection';

/** Loads the client, and the schemas that it needs, only when a command gets this far. */
export async function connect(options?: EnsureOptions): Promise<Connection> {
  return (await import('./connection')).Connection.open(process.env, options);
}
