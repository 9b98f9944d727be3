import { randomUUID } from 'node:crypto';
import { posix } from 'node:path';
import { z } from 'zod';
import { defineTool, filePath, type ToolContext } from './define';
import { ToolFailure } from './failure';
import { asArgument, resolveForWriting } from './paths';
import { replaceOnce } from './replace-once';
import { REQUIRE_FILE, runScript } from './script';

const MAX_FILE_BYTES = 10_000_000;
const TOO_LARGE = `File tools handle up to ${MAX_FILE_BYTES / 1_000_000} MB, and this file is larger.`;

const READ = `${REQUIRE_FILE}
  [ "$(stat -c %s "$1")" -le ${MAX_FILE_BYTES} ] || fail '${TOO_LARGE}'
  base64 -w0 "$1"`;

// A rename loses nothing when the disk is full, and leaves alone any other file that is a hard link to this one.
const WRITE = `
  if [ -e "$1" ] && [ ! -f "$1" ]; then printf '%s exists and is not a regular file.\\n' "$1" >&2; exit 1; fi
  mkdir -p "$2" && base64 -d > "$2/$3" &&
    { [ ! -e "$1" ] || chmod --reference="$1" "$2/$3"; } && mv -fT "$2/$3" "$1" || { rm -f "$2/$3" 2>&-; exit 1; }`;

const DELETE = `
  if [ ! -L "$1" ]; then ${REQUIRE_FILE}
  fi
  rm -f "$1"`;

async function write(file: string, content: Buffer, context: ToolContext): Promise<void> {
  if (content.length > MAX_FILE_BYTES) throw new ToolFailure(TOO_LARGE);
  const args = [asArgument(file), asArgument(posix.dirname(file)), `.andon-${randomUUID()}`];
  await runScript(context, WRITE, args, content.toString('base64'));
  context.workspace.keep(file);
}

export const writeFile = defineTool(
  'Creates a file and its folders, or replaces all of a file, with exactly the given text. ' +
    'To change part of a file use edit_file, which keeps its line endings and encoding.',
  { path: filePath, content: z.string().describe('The whole text of the file.') },
  async ({ path, content }, context) => {
    const file = await resolveForWriting(path, context);
    await write(file, Buffer.from(content), context);
    return `Wrote ${Buffer.byteLength(content)} bytes to ${file}.`;
  },
);

export const editFile = defineTool(
  'Replaces one piece of text in a file. oldText must match exactly once, so include enough neighbouring lines. ' +
    "Write plain line breaks: the file's own line endings are kept, as is everything else in it.",
  {
    path: filePath,
    oldText: z.string().min(1).describe('The text to replace, with its indentation and without line numbers.'),
    newText: z.string().describe('What takes its place. Empty to remove it.'),
  },
  async ({ path, oldText, newText }, context) => {
    const file = await resolveForWriting(path, context);
    const { stdout } = await runScript(context, READ, [asArgument(file)]);
    const { content, line } = replaceOnce(Buffer.from(stdout, 'base64'), oldText, newText);
    await write(file, content, context);
    return `Edited ${file} at line ${line}.`;
  },
);

export const deleteFile = defineTool(
  'Deletes one file. Given a link, it deletes the link and leaves what it points to.',
  { path: filePath },
  async ({ path }, context) => {
    const file = await resolveForWriting(path, context, { followLastLink: false });
    await runScript(context, DELETE, [asArgument(file)]);
    return `Deleted ${file}.`;
  },
);
