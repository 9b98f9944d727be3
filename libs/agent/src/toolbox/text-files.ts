import { isText, wideEncodingOf } from '@andon/git';
import type { ToolContext } from './define';
import { asList } from './paths';
import { runScript } from './script';

const SAMPLE_BYTES = 600;

// Lists the files that grep calls binary. Then, with one process for all of them, gives their sizes and their starts.
const SCRIPT = `
  list=$(mktemp) && xargs -0r grep -ILZ '' -- > "$list"
  base64 -w0 "$list"; echo
  xargs -0r stat --printf '%s ' -- < "$list"; echo
  xargs -0r head -qc ${SAMPLE_BYTES} -- < "$list" | base64 -w0
  rm "$list"`;

/** The files that hold text, each with its encoding if that is UTF-16 or UTF-32. */
export async function textFilesAmong(files: string[], context: ToolContext): Promise<Map<string, string | undefined>> {
  const [list = '', sizes = '', starts = ''] = (await runScript(context, SCRIPT, [], asList(files))).stdout.split('\n');
  const suspects = Buffer.from(list, 'base64').toString().split('\0');
  const samples = Buffer.from(starts, 'base64');
  const found = new Map<string, string | undefined>(files.map((file) => [file, undefined]));
  let next = 0;
  for (const [index, size] of sizes.split(' ').slice(0, -1).entries()) {
    const file = suspects[index]?.slice('./'.length) ?? '';
    const sample = samples.subarray(next, (next += Math.min(Number(size), SAMPLE_BYTES)));
    if (isText(file, sample)) found.set(file, wideEncodingOf(sample));
    else found.delete(file);
  }
  return found;
}
