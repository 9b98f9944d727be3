import { type Command, type CommandResult, type SetupNetwork, strictShell } from '@andon/sandbox';
import type { SetupCommand } from '../workspace';

const MAX_OUTPUT_BYTES = 64 * 1024;

export interface Bounds {
  /** On the clock of `performance.now`. */
  deadlineMs: number;
  signal: AbortSignal;
}

/** Runs one setup command in a shell, with both streams in the order they were written. */
export async function runSetupCommand(
  exec: (command: Command) => Promise<CommandResult>,
  command: string,
  { deadlineMs, signal }: Bounds,
): Promise<SetupCommand> {
  const { exitCode, durationMs, stdout, stderr, timedOut } = await exec({
    argv: strictShell(command),
    timeoutMs: Math.max(1, deadlineMs - performance.now()),
    maxOutputBytes: MAX_OUTPUT_BYTES,
    signal,
  });
  signal.throwIfAborted();
  const notice = timedOut
    ? '\nSetup ran out of time and was stopped. Raise `limits.stepMinutes` if it needs more.'
    : '';
  return { command, exitCode, durationMs, output: stdout + stderr + notice };
}

/** For a command that had network. A tool reports a refused host in its own words, and never names the setting. */
export function forDisplay(result: SetupCommand, { refusals }: SetupNetwork, secrets: readonly string[]): SetupCommand {
  const output = [result.output, ...new Set(result.exitCode === 0 ? [] : refusals)].join('\n');
  return { ...result, output: secrets.reduce((text, secret) => text.replaceAll(secret, '***'), output) };
}
