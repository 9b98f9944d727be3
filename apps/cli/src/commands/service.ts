import { type Home, homeOf, Refusal } from '@andon/home';
import { LOOPBACK } from '@andon/host/host-option';
import { ensureToken } from '@andon/host/token';
import { DRAIN_SECONDS, RANGES, tuningOf, type TuningFlags } from '@andon/host/tuning';
import type { ServiceName } from '@andon/run';
import type { Command } from 'commander';
import { LOADERS } from '../service-loaders';
import { boundShutdown, untilSignalled } from '../shutdown';
import { isTerminal, note, print } from '../terminal/output';
import { counted } from '../terminal/units';
import { command, HOST_OPTION, wholeNumber } from './define';

interface Options extends TuningFlags {
  host?: string;
  port?: number;
  rebuild?: boolean;
}

async function rebuild(home: Home, env: NodeJS.ProcessEnv): Promise<void> {
  const [{ outsideServer }, { attach }] = await Promise.all([
    import('@andon/host/outside-servers'),
    import('@andon/host/attach'),
  ]);
  const databaseUrl = (await outsideServer('database', env))?.url ?? (await attach(home, env)).databaseUrl;
  await (await import('@andon/host/database')).prepareFor('engine', databaseUrl);
  const runs = await (await import('@andon/engine')).rebuildReadModels(databaseUrl);
  print(`Rebuilt the read models of ${counted(runs, 'run')} from the log.`);
}

async function serve(home: Home, env: NodeJS.ProcessEnv, name: ServiceName, options: Options): Promise<void> {
  const { host = LOOPBACK, port = 0 } = options;
  const { drainMs, ...tuning } = tuningOf(env, options);
  const [{ attach }, { withChangeLock }, { recordApi }] = await Promise.all([
    import('@andon/host/attach'),
    import('@andon/host/ensure'),
    import('@andon/host/record'),
  ]);
  const givenToken = name === 'api' ? (await import('@andon/host/given-token')).givenTokenOf(env) : undefined;
  if (!['engine', 'scorer', 'signer'].includes(name))
    await (await import('../doctor/findings')).requireGit({ delivers: name === 'delivery' });
  const { lost, ...addresses } = await attach(home, env);
  const token = name === 'api' ? givenToken || (await withChangeLock(home, () => ensureToken(home))) : '';

  const [{ startServices }, { prepareFor }, { log }] = await Promise.all([
    import('@andon/host/services'),
    import('@andon/host/database'),
    import('@andon/bus'),
  ]);
  const always = log.child({ service: name }, { level: 'info' });
  const say = (text: string, facts = {}): void => (isTerminal(process.stderr) ? note(text) : always.info(facts, text));

  await prepareFor(name, addresses.databaseUrl);
  // Steps may be claimed before the start returns.
  const signalled = untilSignalled();
  const hosted = await startServices([name], { ...addresses, ...tuning, env, host, port, token, loaders: LOADERS });
  let graceMs = 0;
  try {
    const [url, { monitorPort }] = [hosted.api?.url, hosted];
    if (url && !givenToken) recordApi(home, url);
    say(`The ${name} service is up${url ? ` at ${url}` : ''}.`, { url, monitorPort });
    if (url && !givenToken && host !== LOOPBACK) say("It takes this home's token. Give all replicas one ANDON_TOKEN.");
    if ((await Promise.race([signalled, lost, hosted.cutOff])) === 'SIGTERM') graceMs = drainMs;
    say(`The ${name} service is stopping.`, { graceMs });
  } finally {
    boundShutdown(graceMs);
    await hosted.stop(graceMs);
  }
}

function refuseMisfits(name: ServiceName, { rebuild, port, concurrency }: Options): void {
  if (rebuild && name !== 'engine') {
    throw new Refusal('bad_usage', 'Only the engine has read models. Run `andon service engine --rebuild`.');
  }
  if (port !== undefined && name !== 'api') {
    throw new Refusal('bad_usage', `The ${name} service has no API. Leave --port out, or use --monitor-port.`);
  }
  if (concurrency !== undefined && ['engine', 'api', 'intake', 'scorer', 'signer'].includes(name)) {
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
  .option('--concurrency <steps>', 'steps at once in this process (default: 4)', wholeNumber(...RANGES.concurrency))
  .option(
    '--drain-seconds <seconds>',
    `how long running steps and requests may go on after SIGTERM (default: ${DRAIN_SECONDS})`,
    wholeNumber(...RANGES.drainSeconds),
  )
  .option(...HOST_OPTION)
  .option('--port <number>', "the API's port (default: a free one)", wholeNumber(0, 65_535))
  .option('--monitor-port <number>', 'serve /healthz, /readyz and /metrics here', wholeNumber(...RANGES.monitorPort))
  .option('--rebuild', "rebuild the engine's read models from the log, and exit")
  .action(async (given: string, options: Options) => {
    const name = (await import('@andon/host/service-name')).serviceNamed(given);
    refuseMisfits(name, options);
    const home = homeOf(process.env);
    await (options.rebuild ? rebuild(home, process.env) : serve(home, process.env, name, options));
  });
