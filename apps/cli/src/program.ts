import { asRefusal, EXIT, Refusal, version } from '@andon/home';
import { Command, CommanderError } from 'commander';
import { AGENT_EXIT } from '@andon/standalone-agent/exit-codes';
import { agent } from './commands/agent';
import { audit } from './commands/audit';
import { backup, restore } from './commands/backup';
import { check } from './commands/check';
import { checkout } from './commands/checkout';
import { controls } from './commands/controls';
import { credentials } from './commands/credentials';
import { demo } from './commands/demo';
import { diff } from './commands/diff';
import { doctor } from './commands/doctor';
import { evaluate } from './commands/eval';
import { events } from './commands/events';
import { fleet } from './commands/fleet';
import { host } from './commands/host';
import { init } from './commands/init';
import { library } from './commands/library';
import { logs } from './commands/logs';
import { answer, cancel, retry } from './commands/respond';
import { run, wait } from './commands/run';
import { runs } from './commands/runs';
import { scores } from './commands/scores';
import { service } from './commands/service';
import { session } from './commands/session';
import { show } from './commands/show';
import { stats } from './commands/stats';
import { status } from './commands/status';
import { token } from './commands/token';
import { down, up } from './commands/up';
import { note, print } from './terminal/output';
import { inertJson } from './terminal/text';

const GROUPS = {
  'Start:': [demo, init, run, agent],
  'Look at runs:': [runs, show, diff, logs, wait, checkout, events],
  'Respond to a run:': [answer, retry, cancel],
  'Operate:': [up, down, status, service, fleet, doctor, check, controls, library, backup, restore],
  'Access and audit:': [token, session, credentials, audit],
  'Measure:': [stats, evaluate, scores],
};

function inherit(command: Command, parent: Command): Command {
  command.copyInheritedSettings(parent);
  for (const child of command.commands) inherit(child, command);
  return command;
}

/** Every command, ready to parse arguments. Building it runs nothing. */
export function createProgram(): Command {
  const program = new Command('andon')
    .description('Turns a ticket into a reviewed branch, and stops for a person when a control cannot do its job.')
    .version(version)
    .addHelpText('after', '\nExamples:\n  $ andon demo\n  $ andon run "The export button drops the last row"')
    .configureOutput({ outputError: () => undefined })
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .exitOverride();
  for (const [heading, commands] of Object.entries(GROUPS)) {
    program.commandsGroup(heading);
    for (const command of commands) program.addCommand(inherit(command, program));
  }
  program.helpCommand('help', 'Show the help of a command');
  return program.addCommand(host.copyInheritedSettings(program), { hidden: true });
}

function usageRefusal(error: CommanderError, program: Command): Refusal {
  const name = program.commands.find((command) => command.name() === program.args[0])?.name();
  const cause = error.message.replace(/^error: (.)/, (_, first: string) => first.toUpperCase()).replace('\n(', ' (');
  const message = `${cause.replace(/\.$/, '')}. See \`andon ${name ? `${name} ` : ''}--help\`.`;
  return new Refusal('bad_usage', message, name === 'agent' ? AGENT_EXIT.usage : EXIT.usage);
}

/** Runs one command. Whatever goes wrong becomes one message and an exit code. */
export async function runProgram(args: string[]): Promise<void> {
  const program = createProgram();
  try {
    await program.parseAsync(args.length > 0 ? args : ['--help'], { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError && /^commander\.(help|version)/.test(error.code)) {
      process.exitCode = error.exitCode === 0 ? EXIT.ok : EXIT.usage;
      return;
    }
    const { code, message, exitCode } =
      error instanceof CommanderError ? usageRefusal(error, program) : asRefusal(error);
    note(message);
    if (code === 'internal' && process.env.ANDON_LOG_LEVEL === 'debug') note(String((error as Error).stack));
    // A stream of events must hold nothing else.
    if (args.includes('--json') && args[0] !== 'events') print(inertJson({ error: { code, message } }));
    process.exitCode = exitCode;
  }
}
