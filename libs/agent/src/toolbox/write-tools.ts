import { randomUUID } from 'node:crypto';
import { posix } from 'node:path';
import { z } from 'zod';
import { defineTool, filePath, type ToolContext } from './define';
import { ToolFailure } from './failure';
import { asArgument, resolveForWriting } from './paths';
import { replaceAll } from './replace-all';
import { replaceOnce } from './replace-once';
import { openSaved, PRINT_DECLARED_ENCODING } from './saved-file';
import { REQUIRE_FILE, runScript } from './script';

const MAX_FILE_BYTES = 10_000_000;
const TOO_LARGE = `File tools handle up to ${MAX_FILE_BYTES / 1_000_000} MB, and this file is larger.`;

/** A table's own first column may be a row's number. */
const TABLE = /\.(tsv|tab)$/i;

// Prints the declared encoding, and the file in base64.
const READ = `${PRINT_DECLARED_ENCODING}
  [ -f "$1" ] || exit 0
  if [ "$(stat -c %s "$1")" -gt ${MAX_FILE_BYTES} ]; then echo '${TOO_LARGE}' >&2; exit 1; fi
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

async function read(script: string, file: string, context: ToolContext): Promise<{ bytes: Buffer; declared?: string }> {
  const [declared, content = ''] = (await runScript(context, script, [asArgument(file)])).stdout.split('\n');
  return { bytes: Buffer.from(content, 'base64'), declared };
}

async function write(
  file: string,
  { content, added }: { content: Buffer; added: string[] },
  context: ToolContext,
): Promise<void> {
  if (content.length > MAX_FILE_BYTES) throw new ToolFailure(TOO_LARGE);
  if (!TABLE.test(file)) context.annotations.refuseLines(added);
  const args = [asArgument(file), asArgument(posix.dirname(file)), `.andon-${randomUUID()}`];
  await runScript(context, WRITE, args, content.toString('base64'));
  context.workspace.keep(file);
}

export const writeFile = defineTool(
  'Creates a file and its folders with exactly the given text, or replaces all the text of a file. ' +
    'A file that exists keeps its encoding, byte-order mark and line endings: to be rid of those, delete it first.',
  { path: filePath, content: z.string().describe('The whole text of the file, without line numbers.') },
  async ({ path, content: text }, context) => {
    const { annotations } = context;
    if (text.length > MAX_FILE_BYTES) throw new ToolFailure(TOO_LARGE);
    const file = await resolveForWriting(path, context);
    const { bytes, declared } = await read(READ, file, context);
    const whole = { text, readUpTo: annotations.readUpTo.get(file), isTable: TABLE.test(file) };
    const replaced = replaceAll(openSaved(bytes, declared), whole, annotations);
    await write(file, replaced, context);
    annotations.readUpTo.delete(file);
    const wrote = `Wrote ${replaced.content.length} bytes to ${file}.`;
    return bytes.length > 0 && replaced.content.equals(bytes)
      ? `${wrote} It is as it was, since its line endings are kept. Use edit_file to add or remove a final line break.`
      : wrote;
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
    const { bytes, declared } = await read(REQUIRE_FILE + READ, file, context);
    const replaced = replaceOnce(openSaved(bytes, declared), { oldText, newText }, context.annotations);
    await write(file, replaced, context);
    return `Edited ${file} at line ${replaced.line}.`;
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
