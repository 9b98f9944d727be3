import { createSandbox, SANDBOX_HOME, type Command, type CommandResult } from '@andon/sandbox';
import { join } from 'node:path';
import { serveTools } from '../../cli/tool-server';
import { withResources } from '../../cli/resources';
import { Session } from '../../cli/session';
import type { Outcome } from '../../executor';
import { Relay } from '../../gateway/relay';
import { serveGateway } from '../../gateway/server';
import { oneLine } from '../../one-line';
import type { RunAgent } from '../adapter';
import { findCommand } from './definition';
import { CommandGateway } from './gateway';
import { prepareLaunch, SOCKET_NAME } from './launch';

const MAX_OUTPUT_BYTES = 64 * 1024;

/** For a CLI that gets the toolbox: its own tools find no repository here. */
const inEmptySandbox = (command: Command, hostEnv: NodeJS.ProcessEnv): Promise<CommandResult> =>
  createSandbox({ hostEnv, settings: {} }).run(command, { mounts: [{ kind: 'empty', at: SANDBOX_HOME }] });

export const run: RunAgent = async (tracker, setup) => {
  const { name, env } = setup;
  const { call } = tracker;
  const { definitions } = call.toolbox;
  const found = await findCommand(setup);
  if (!found.ok) return { kind: 'unavailable', message: found.message };
  const { definition, program, key } = found;
  const workspace = definition.tools === 'own' ? call.workspace : undefined;
  if (definition.tools === 'own' && !workspace) throw new Error(`The executor ${name} was given no workspace.`);

  return withResources(async (folder, hold) => {
    const session = new Session(tracker);
    const toolServer = workspace ? undefined : hold(await serveTools(definitions, session.useTool));
    const gateway = new CommandGateway(session, hold(new Relay(session, env)), { name, definition, key, toolServer });
    hold(await serveGateway((request) => gateway.answer(request), join(folder, SOCKET_NAME)));

    const launch = await prepareLaunch(call, definition, { program, folder });
    // The call's own deadline comes first, and names the setting.
    const command = {
      ...launch,
      timeoutMs: call.timeoutMs + 1000,
      maxOutputBytes: MAX_OUTPUT_BYTES,
      signal: session.signal,
    };
    try {
      const result = await (workspace
        ? workspace.exec({ ...command, withServices: true })
        : inEmptySandbox(command, env));
      tracker.note(`output of ${name}`, result.stdout + result.stderr);
      session.end(outcomeOf(name, result, gateway, !workspace && definitions.length > 0));
    } catch (error) {
      session.fail(error);
    }
    return session.outcome();
  });
};

function outcomeOf<T>(
  name: string,
  result: CommandResult,
  gateway: CommandGateway<T>,
  needsToolbox: boolean,
): Outcome<T> {
  const said = `exit code ${result.exitCode}: ${oneLine((result.stderr || result.stdout).slice(-400), 400) || 'no output'}`;
  if (!gateway.outcome) {
    const message = `${name} asked no model through Andon's gateway (${said}). Check executors.${name} in config.yaml.`;
    return { kind: 'unavailable', message };
  }
  // A reviewer that could not read the repository would still give a verdict.
  if (needsToolbox && !gateway.hasListedTools) {
    const message = `${name} never fetched the role's tools, so its answer does not count. Check how it is given {mcpUrl}.`;
    return { kind: 'unavailable', message };
  }
  return result.exitCode === 0
    ? gateway.outcome
    : { kind: 'failed', message: `${name} ended with an error (${said}).` };
}
