import { withLogin } from '@andon/bus';
import { embeddedNatsUrl, NATS_USERS, type NatsUser } from '@andon/embedded';

export interface Addresses {
  databaseUrl: string;
  natsUrl: string;
  /** The bus is an embedded one, and `natsUrl` its owner's address. */
  ownBus: boolean;
}

export const passwordVariableOf = (user: NatsUser): string => `ANDON_NATS_${user.toUpperCase()}_PASSWORD`;

/** A user's own login where there is one, and else the one in the address. */
export function natsUrlOf(user: NatsUser, bus: Omit<Addresses, 'databaseUrl'>, env: NodeJS.ProcessEnv): string {
  if (bus.ownBus) return embeddedNatsUrl(bus.natsUrl, user);
  const password = env[passwordVariableOf(user)]?.trim();
  return password ? withLogin(bus.natsUrl, user, password) : bus.natsUrl;
}

/** For asking whether an outside server answers, which any user may do. */
export function anyNatsLogin(natsUrl: string, env: NodeJS.ProcessEnv): string {
  const user = NATS_USERS.find((name) => env[passwordVariableOf(name)]);
  return user ? natsUrlOf(user, { natsUrl, ownBus: false }, env) : natsUrl;
}
