import { type Home, homeOf, messageOf, Refusal } from '@andon/home';
import type { StackPlan, StackRecord } from '@andon/host';
import type { Command } from 'commander';
import { LOADERS } from '../service-loaders';
import { boundShutdown, untilSignalled } from '../signals';
import { note, print, printJson } from '../terminal/output';
import { command, HOST_OPTION, JSON_OPTION, type JsonOption, oneOf, PORT_OPTION } from './define';

interface Options extends JsonOption {
  port?: number;
  host?: string;
  without?: string[];
  detach?: boolean;
}

async function planOf({ port = 0, host, without = [], detach }: Options): Promise<StackPlan> {
  const { SERVICES } = await import('@andon/run');
  const left = without.flatMap((names) => names.split(',')).map((name) => oneOf('service', SERVICES, name));
  if ((port !== 0 || host) && left.includes('api')) {
    const option = host ? 'host' : 'port';
    throw new Refusal(
      'bad_usage',
      `Without the API there is no ${option}. Give --${option} to \`andon service api\` instead.`,
    );
  }
  return {
    mode: detach ? 'detached' : 'foreground',
    port,
    host,
    without: SERVICES.filter((name) => left.includes(name)),
  };
}

/** The stack is of use without a link, so a failure is only noted. */
async function linkTo(url: string, token: string): Promise<string | null> {
  const { Api } = await import('@andon/client');
  try {
    return (await new Api(url, token).signInLink()).url;
  } catch (error) {
    note(`There is no sign-in link: ${messageOf(error)}`);
    return null;
  }
}

async function announce(home: Home, { url, pid, plan }: StackRecord, { json }: Options): Promise<void> {
  const { LOOPBACK, readToken } = await import('@andon/host');
  if (![LOOPBACK, 'localhost', '::1'].includes(plan.host ?? LOOPBACK)) {
    note(
      `The API listens on ${plan.host} without TLS. Put an HTTPS proxy in front of it, or tokens travel in the clear.`,
    );
  }
  const token = readToken(home);
  const signInUrl = url && (await linkTo(url, token));
  if (json) return printJson({ url, token, signInUrl, pid, without: plan.without });
  const without = plan.without.length > 0 ? `, without ${plan.without.join(', ')}` : '';
  const stop = plan.mode === 'foreground' ? 'Ctrl-C or `andon down`' : '`andon down`';
  print(`Andon is up${url ? ` at ${url}` : ''}${without}. Stop it with ${stop}.`);
  if (signInUrl) print('This link signs you in to the console, once. `andon token link` prints another.', signInUrl);
}

export const up: Command = command('up', 'Start all services on this machine', {
  more: 'Other commands start them when needed. A stack that `up` started stays until it is stopped.',
  examples: ['andon up --detach', 'andon up --port 8080 --without coder reviewer'],
})
  .option(...PORT_OPTION)
  .option(...HOST_OPTION)
  .option('--without <service...>', 'leave out these services, to run them with `andon service`')
  .option('--detach', 'run in the background')
  .option(...JSON_OPTION)
  .action(async (options: Options) => {
    const { env } = process;
    const home = homeOf(env);
    const plan = await planOf(options);
    const [{ adoptOrStop, launchStack, markStopped, withChangeLock }, { readConfig }, { gitUseOf, requireGit }] =
      await Promise.all([import('@andon/host'), import('@andon/host/settings'), import('@andon/host/doctor')]);
    await requireGit(gitUseOf(await readConfig(home)));

    if (options.detach) {
      const stack = await withChangeLock(
        home,
        async (lock) => (await adoptOrStop(home, env, plan, note)) ?? launchStack(home, env, plan, lock),
      );
      return announce(home, stack, options);
    }

    const stack = await withChangeLock(home, async () => {
      await adoptOrStop(home, env, plan, note);
      return (await import('@andon/host/hosted-stack')).hostStack(home, env, plan, LOADERS);
    });
    try {
      const signalled = untilSignalled();
      await announce(home, stack.record, options);
      const reason = await Promise.race([signalled, stack.ended]);
      if (reason === 'SIGINT') markStopped(home);
      note(`Stopping (${reason}). Unfinished runs go on when the stack next starts.`);
    } finally {
      boundShutdown();
      await stack.stop();
    }
  });

export const down: Command = command('down', "Stop this machine's services", {
  more: 'No run is lost: unfinished runs go on when the services next start.',
  examples: ['andon down'],
})
  .option(...JSON_OPTION)
  .action(async ({ json }: JsonOption) => {
    const stopped = await (await import('@andon/host')).stopByUser(homeOf(process.env));
    if (json) printJson({ stopped });
    else print(stopped ? 'Stopped. Unfinished runs go on when the services next start.' : 'Andon was not running.');
  });
