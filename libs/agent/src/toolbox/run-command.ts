import { withoutFirstWord, withoutLastWord } from '@andon/secrets';
import { z } from 'zod';
import { argument, defineTool, MAX_RESULT_BYTES } from './define';
import { ToolFailure } from './failure';

const DEFAULT_SECONDS = 300;
const MAX_SECONDS = 1200;
/** Linux takes 128 kB in one argument. */
const MAX_COMMAND_BYTES = 100_000;

// Models write for bash, so it is used where it exists. One stream keeps errors beside the output that led to them.
const SHELL = 'exec 2>&1; command -v bash >/dev/null && exec bash -c "$1"; exec sh -c "$1"';

export const runCommand = defineTool(
  'Runs a shell command at the root of the repository, and gives its output and exit code. There is no network. ' +
    'Each call starts afresh: files in the repository last, but variables, the current folder and background ' +
    `processes do not. Of output over ${MAX_RESULT_BYTES / 1000} kB, the start and the end are kept.`,
  {
    command: argument(MAX_COMMAND_BYTES).describe('The command line.'),
    timeoutSeconds: z.number().positive().max(MAX_SECONDS).optional().describe(`By default ${DEFAULT_SECONDS}.`),
  },
  async ({ command, timeoutSeconds = DEFAULT_SECONDS }, { workspace, signal, annotations }) => {
    annotations.refuseNotes(command);
    annotations.refuseLines(command.split(/\r?\n/));
    const { stdout, stderr, exitCode, omittedBytes, timedOut } = await workspace.exec({
      argv: ['sh', '-c', SHELL, 'sh', command],
      timeoutMs: Math.ceil(timeoutSeconds * 1000),
      maxOutputBytes: MAX_RESULT_BYTES,
      signal,
      withServices: true,
    });
    const notes = [
      ...(omittedBytes > 0
        ? [`[${omittedBytes} bytes were cut from the middle. To see them, filter with grep, head or tail.]`]
        : []),
      timedOut
        ? `[Stopped after ${timeoutSeconds} seconds. Run less at once, or give timeoutSeconds, up to ${MAX_SECONDS}.]`
        : `[Exit code ${exitCode}.]`,
    ].map((note) => annotations.note(note));
    const output = omittedBytes > 0 ? widenGap(stdout, annotations.note(`[${omittedBytes} bytes left out]`)) : stdout;
    const report = [annotations.clearOutput(output + stderr).trimEnd(), ...notes].filter(Boolean).join('\n');
    if (exitCode !== 0) throw new ToolFailure(report);
    return report;
  },
);

/** `note` is the line that the sandbox puts where it cut. */
function widenGap(output: string, note: string): string {
  const gap = `\n${note}\n`;
  const [start = '', ...rest] = output.split(gap);
  return rest.length > 0 ? withoutLastWord(start) + gap + withoutFirstWord(rest.join(gap)) : output;
}
