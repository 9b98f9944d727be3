import { type Home, homeOf, Refusal } from '@andon/home';
import { DRAIN_SECONDS, RANGES, tuningOf, type TuningFlags } from '@andon/host/tuning';
import type { ServiceName } from '@andon/run';
import type { Command } from 'commander';
import { LOADERS, WITHOUT_STEPS } from '../service-loaders';
import { boundShutdown, untilSignalled } from '../signals';
import { isTerminal, note, print } from '../terminal/output';
import { counted } from '../terminal/units';
import { command, HOST_OPTION, oneOf, PORT_OPTION, wholeNumber } from './define';

interface Options extends TuningFlags {
  host?: string;
  port?: number;
  rebuild?: boolean;
}

async function rebuild(home: Home, env: NodeJS.ProcessEnv): Promise<void> {
  const databaseUrl = await (await import('@andon/host/single-service')).engineDatabaseUrl(home, env);
  const runs = await (await import('@andon/engine')).rebuildReadModels(databaseUrl);
  print(`Rebuilt the read models of ${counted(runs, 'run')} from the log.`);
}

async function serve(home: Home, env: NodeJS.ProcessEnv, name: ServiceName, options: Options): Promise<void> {
  const [{ LOOPBACK }, { prepareService }] = await Promise.all([
    import('@andon/host'),
    import('@andon/host/single-service'),
  ]);
  const { host = LOOPBACK, port = 0 } = options;
  const { drainMs, ...tuning } = tuningOf(env, options);
  const start = await prepareService(home, name, { ...tuning, env, host, port, loaders: LOADERS });
  const { log } = await import('@andon/bus');
  const always = log.child({ service: name }, { level: 'info' });
  const say = (text: string, facts = {}): void => (isTerminal(process.stderr) ? note(text) : always.info(facts, text));

  // Steps may be claimed before the start returns.
  const signalled = untilSignalled();
  const hosted = await start();
  let graceMs = 0;
  try {
    const [url, { monitorPort }] = [hosted.api?.url, hosted];
    say(`The ${name} service is up${url ? ` at ${url}` : ''}.`, { url, monitorPort });
    if (hosted.usesHomeToken && host !== LOOPBACK)
      say("It accepts only this machine's token. Give all replicas the same ANDON_TOKEN.");
    if ((await Promise.race([signalled, hosted.disconnected])) === 'SIGTERM') graceMs = drainMs;
    say(`The ${name} service is stopping.`, { graceMs });
  } finally {
    boundShutdown(graceMs);
    await hosted.stop(graceMs);
  }
}

function checkOptions(name: ServiceName, { rebuild, port, concurrency }: Options): void {
  if (rebuild && name !== 'engine') {
    throw new Refusal('bad_usage', 'Only the engine has read models. Run `andon service engine --rebuild`.');
  }
  if (port !== undefined && name !== 'api') {
    throw new Refusal('bad_usage', `The ${name} service has no API. Leave --port out, or use --monitor-port.`);
  }
  if (concurrency !== undefined && WITHOUT_STEPS.includes(name)) {
    throw new Refusal('bad_usage', `The ${name} service runs no steps. Leave --concurrency out.`);
  }
}

export const service: Command = command('service', 'Run one service in its own process', {
  more: "It uses ANDON_DATABASE_URL and ANDON_NATS_URL, else the servers of this machine's running stack. Start as many as you need, on any hosts.",
  examples: [
    'andon up --detach --without coder && andon service coder --concurrency 8',
    'andon service api --host 0.0.0.0 --port 8080 --monitor-port 9464',
    'andon service engine --rebuild',
  ],
})
  .argument(
    '<name>',
    'engine, api, intake, scorer, signer, triage, planner, coder, verifier, reviewer, gate or delivery',
  )
  .option(
    '--concurrency <steps>',
    'how many steps this process runs at once (default: 4)',
    wholeNumber(...RANGES.concurrency),
  )
  .option(
    '--drain-seconds <seconds>',
    `how long running steps and requests may go on after SIGTERM (default: ${DRAIN_SECONDS})`,
    wholeNumber(...RANGES.drainSeconds),
  )
  .option(...HOST_OPTION)
  .option(...PORT_OPTION)
  .option(
    '--monitor-port <number>',
    'serve /healthz, /readyz and /metrics on this port',
    wholeNumber(...RANGES.monitorPort),
  )
  .option('--rebuild', "rebuild the engine's read models from the log, and exit")
  .action(async (given: string, options: Options) => {
    const name = oneOf('service', (await import('@andon/run')).SERVICES, given);
    checkOptions(name, options);
    const home = homeOf(process.env);
    await (options.rebuild ? rebuild(home, process.env) : serve(home, process.env, name, options));
  });
