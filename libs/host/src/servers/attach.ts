import { EXIT, Refusal, takeLock, type Home } from '@andon/home';
import { setTimeout as sleep } from 'node:timers/promises';
import { withChangeLock } from '../stack/ensure';
import { fileOf } from '../stack/files';
import type { Addresses } from './logins';
import { outsideServer } from './outside-servers';
import { isAlive } from '../stack/process-identity';
import { runningStack, type StackRecord } from '../stack/record';
import { checkLogLevel } from '../services/tuning';

export interface Attachment extends Addresses {
  /** Rejects when the stack that lent its servers ends. Their addresses do not outlast it. */
  lost: Promise<never>;
}

async function untilEnded(stack: StackRecord): Promise<never> {
  while (isAlive(stack)) await sleep(500);
  throw new Refusal(
    'stack_stopped',
    'The stack whose servers this service used has ended. Start both again.',
    EXIT.failed,
  );
}

/** The servers for one service: those that the environment names, else those of this home's running stack. */
export async function attach(home: Home, env: NodeJS.ProcessEnv): Promise<Attachment> {
  checkLogLevel(env);
  const [database, bus] = await Promise.all([outsideServer('database', env), outsideServer('bus', env)]);
  if (database && bus)
    return { databaseUrl: database.url, natsUrl: bus.url, ownBus: false, lost: new Promise(() => undefined) };

  return withChangeLock(home, async () => {
    const stack = runningStack(home);
    if (!stack) {
      const remedy =
        'Start the rest with `andon up --without NAME`, or set both ANDON_DATABASE_URL and ANDON_NATS_URL.';
      throw new Refusal('no_servers', `The service has no database and bus to use. ${remedy}`);
    }
    // Held until this process ends, so that the stack neither idles out nor restarts under the service.
    await takeLock(fileOf(home, 'useLock'), 'shared');
    const lost = untilEnded(stack);
    lost.catch(() => undefined); // Nothing awaits it until the service is up.
    return {
      databaseUrl: database?.url ?? stack.databaseUrl,
      natsUrl: bus?.url ?? stack.natsUrl,
      ownBus: !bus && stack.ownBus,
      lost,
    };
  });
}
