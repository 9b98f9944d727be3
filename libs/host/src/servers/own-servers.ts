import {
  EmbeddedServerError,
  startServers,
  type ServerOptions,
  type Servers,
  type WhichServers,
} from '@andon/embedded';
import { type Home, Refusal } from '@andon/home';
import { fileOf } from '../stack/files';

export function refuseUnavailable(error: unknown): never {
  throw error instanceof EmbeddedServerError ? new Refusal('server_unavailable', error.message) : error;
}

export const startOwnServers = <const Which extends WhichServers>(
  home: Home,
  which: Which,
  options?: ServerOptions,
): Promise<Servers<Which>> => startServers(fileOf(home, 'servers'), which, options).catch(refuseUnavailable);
