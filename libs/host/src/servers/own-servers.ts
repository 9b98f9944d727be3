import { startServers, type ServerOptions, type Servers, type WhichServers } from '@andon/embedded';
import type { Home } from '@andon/home';
import { fileOf } from '../stack/files';

export const startOwnServers = <const Which extends WhichServers>(
  home: Home,
  which: Which,
  options?: ServerOptions,
): Promise<Servers<Which>> => startServers(fileOf(home, 'servers'), which, options);
