import type { CommandResult } from '@andon/sandbox';
import { withoutFirstWord, withoutLastWord } from '@andon/secrets';
import { z } from 'zod';
import type { Annotations } from './annotations';
import { argument, defineTool, MAX_RESULT_BYTES } from './define';
import { ToolFailure } from './failure';

export const DEFAULT_SECONDS = 300;
const MAX_SECONDS = 1200;
/** Linux takes 128 kB in one argument. */
const MAX_COMMAND_BYTES = 100_000;

// Models write for bash, so it is used where it exists. One stream keeps errors beside the output that led to them.
const SHELL = 'exec 2>&1; command -v bash >/dev/null && exec bash -c "$1"; exec sh -c "$1"';

export const timeout = z.number().positive().max(MAX_SECONDS).optional().describe(`By default ${DEFAULT_SECONDS}.`);

export const runCommand = defineTool(
  'Runs a shell command at the root of the repository, and gives its output and exit code. There is no network. ' +
    'Each call starts afresh: files in the repository last, but variables, the current folder and background ' +
    `processes do not. Of output over ${MAX_RESULT_BYTES / 1000} kB, the start and the end are kept.`,
  {
    command: argument(MAX_COMMAND_BYTES).describe('The command line.'),
    timeoutSeconds: timeout,
  },
  async ({ command, timeoutSeconds = DEFAULT_SECONDS }, { workspace, signal, annotations }) => {
    annotations.refuseNotes(command);
    annotations.refuseLines(command.split(/\r?\n/));
    const result = await workspace.exec({
      argv: ['sh', '-c', SHELL, 'sh', command],
      timeoutMs: Math.ceil(timeoutSeconds * 1000),
      maxOutputBytes: MAX_RESULT_BYTES,
      signal,
      withServices: true,
    });
    const report = describeOutput(result, timeoutSeconds, annotations);
    if (result.exitCode !== 0) throw new ToolFailure(report);
    return report;
  },
);

export function describeOutput(result: CommandResult, timeoutSeconds: number, annotations: Annotations): string {
  const { stdout, stderr, exitCode, omittedBytes, timedOut } = result;
  const notes = [
    ...(omittedBytes > 0
      ? [`[${omittedBytes} bytes were cut from the middle. To see them, filter with grep, head or tail.]`]
      : []),
    timedOut
      ? `[Stopped after ${timeoutSeconds} seconds. Run less at once, or give timeoutSeconds, up to ${MAX_SECONDS}.]`
      : `[Exit code ${exitCode}.]`,
  ].map((note) => annotations.note(note));
  const output = [stdout, stderr].map((text) => (omittedBytes > 0 ? widenGap(text, annotations) : text)).join('');
  return [annotations.clearOutput(output).trimEnd(), ...notes].filter(Boolean).join('\n');
}

/** The sandbox puts a line where it cut, which can be within a secret. */
function widenGap(output: string, annotations: Annotations): string {
  const gap = /\n(\[\d+ bytes left out\])\n/.exec(output);
  if (!gap?.[1]) return output;
  const [start, end] = [output.slice(0, gap.index), output.slice(gap.index + gap[0].length)];
  return `${withoutLastWord(start)}\n${annotations.note(gap[1])}\n${withoutFirstWord(end)}`;
}
