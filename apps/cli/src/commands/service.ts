import { type Home, homeOf } from '@andon/home';
import type { ServiceName } from '@andon/run';
import type { Command } from 'commander';
import { Refusal } from '../refusal';
import { boundShutdown, untilSignalled } from '../stack/shutdown';
import { ensureToken } from '../stack/token';
import { note, print } from '../terminal/output';
import { counted } from '../terminal/units';
import { command, PORT_OPTION } from './define';

async function rebuild(home: Home, env: NodeJS.ProcessEnv): Promise<void> {
  const [{ outsideServer }, { attach }] = await Promise.all([
    import('../stack/outside-servers'),
    import('../stack/attach'),
  ]);
  const databaseUrl = (await outsideServer('database', env))?.url ?? (await attach(home, env)).databaseUrl;
  const runs = await (await import('@andon/engine')).rebuildReadModels(databaseUrl);
  print(`Rebuilt the read models of ${counted(runs, 'run')} from the log.`);
}

async function serve(home: Home, env: NodeJS.ProcessEnv, name: ServiceName, port: number): Promise<void> {
  const [{ attach }, { withChangeLock }, { recordApi }] = await Promise.all([
    import('../stack/attach'),
    import('../stack/ensure'),
    import('../stack/record'),
  ]);
  const { databaseUrl, natsUrl, lost } = await attach(home, env);
  const givenToken = env.ANDON_TOKEN?.trim();
  const token = name === 'api' ? givenToken || (await withChangeLock(home, () => ensureToken(home))) : '';

  const { startServices } = await import('../stack/services');
  const hosted = await startServices([name], { databaseUrl, natsUrl, env, port, token });
  try {
    const signalled = untilSignalled();
    if (hosted.api && !givenToken) recordApi(home, hosted.api.url);
    note(`The ${name} service is up${hosted.api ? ` at ${hosted.api.url}` : ''}.`);
    await Promise.race([signalled, lost]);
  } finally {
    boundShutdown();
    await hosted.stop();
  }
}

export const service: Command = command('service', 'Run one service in its own process', {
  more: "It uses ANDON_DATABASE_URL and ANDON_NATS_URL, else the servers of this machine's running stack.",
  examples: ['andon up --detach --without coder && andon service coder', 'andon service engine --rebuild'],
})
  .argument('<name>', 'engine, api, triage, planner, coder, verifier, reviewer, gate or delivery')
  .option(...PORT_OPTION)
  .option('--rebuild', "rebuild the engine's read models from the log, and exit")
  .action(async (given: string, options: { port?: number; rebuild?: boolean }) => {
    const name = (await import('../stack/service-name')).serviceNamed(given);
    if (options.rebuild && name !== 'engine') {
      throw new Refusal('bad_usage', 'Only the engine has read models. Run `andon service engine --rebuild`.');
    }
    if (options.port !== undefined && name !== 'api') {
      throw new Refusal('bad_usage', `The ${name} service listens on no port. Leave --port out.`);
    }
    const home = homeOf(process.env);
    await (options.rebuild ? rebuild(home, process.env) : serve(home, process.env, name, options.port ?? 0));
  });
