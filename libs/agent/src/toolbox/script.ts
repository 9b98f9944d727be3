import { oneLine } from '../one-line';
import type { ToolContext } from './define';
import { ToolFailure } from './failure';

const TIMEOUT_MS = 60_000;
const MAX_OUTPUT_BYTES = 32 * 1024 * 1024;

/**
 * Runs one of the toolbox's own shell scripts in the sandbox. What a model wrote reaches it only as arguments and on
 * stdin. The C locale makes the programs work on bytes, whatever a file's encoding.
 */
export async function runScript(
  { workspace, signal }: ToolContext,
  script: string,
  args: readonly (string | number)[],
  stdin?: string,
): Promise<{ stdout: string; stderr: string }> {
  const argv = ['sh', '-c', `export LC_ALL=C\n${script}`, 'tool', ...args.map(String)];
  const result = await workspace.exec({ argv, stdin, timeoutMs: TIMEOUT_MS, maxOutputBytes: MAX_OUTPUT_BYTES, signal });
  if (result.timedOut) throw new ToolFailure(`The call took over ${TIMEOUT_MS / 1000} seconds. Narrow it.`);
  if (result.omittedBytes > 0) throw new ToolFailure('The call found too much to handle. Narrow it.');
  if (result.exitCode !== 0) {
    throw new ToolFailure(oneLine(result.stderr, 500) || `The call failed with exit code ${result.exitCode}.`);
  }
  return result;
}

export const REQUIRE_ICONV = `
  command -v iconv >/dev/null ||
    { echo 'The sandbox has no iconv program, which is needed to read a file that is saved as UTF-16 or the like.' >&2; exit 1; }`;

/** Ends a script unless `$1` is a regular file. Opening anything else, such as a pipe, could block. */
export const REQUIRE_FILE = `
  fail() { printf '%s\\n' "$1" >&2; exit 1; }
  [ -d "$1" ] && fail "$1 is a folder. Use list_files to see what it holds."
  [ -e "$1" ] || fail "$1 does not exist. Use list_files to find it."
  [ -f "$1" ] || fail "$1 is not a regular file."
  [ -r "$1" ] || fail "$1 is not readable."`;
