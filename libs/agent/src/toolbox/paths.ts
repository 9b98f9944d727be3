import { WORKSPACE } from '@andon/sandbox';
import { posix } from 'node:path';
import type { ToolContext } from './define';
import { ToolFailure, ToolRefusal } from './failure';
import { runScript } from './script';

/** Judges a path as it is spelt, and gives it from the root of the repository. The root itself is "". */
export function checkSpelling(path: string, { hidden }: ToolContext, asked = path): string {
  const relative = posix.relative(WORKSPACE, posix.resolve(WORKSPACE, path));
  const parts = relative.split('/');
  const subject = asked === path ? `${path} is` : `${asked} leads to a place that is`;
  if (parts[0] === '..') throw new ToolRefusal(`${subject} outside the repository. Give a path from its root.`);
  if (parts.some(isGitFolder)) throw new ToolRefusal(`${subject} part of .git. Use the history tool for commits.`);
  if (relative && hidden(relative)) throw new ToolRefusal(`${subject} hidden from agents, since it may hold secrets.`);
  return relative;
}

export const isGitFolder = (name: string): boolean => name.toLowerCase() === '.git';

/**
 * The file that a path really names, judged both as spelt and with its links resolved. The links cannot change
 * before the file is used: calls run one at a time, and no process outlives its sandbox.
 */
export async function resolveFile(path: string, context: ToolContext, { followLastLink = true } = {}): Promise<string> {
  checkSpelling(path, context);
  if (/(^|\/)\.{0,2}$/.test(path)) throw new ToolFailure(`${path} names a folder. Give the path of a file.`);
  const [followed, last] = followLastLink ? [path, ''] : [posix.dirname(path), posix.basename(path)];
  const { stdout } = await runScript(context, 'realpath -mz -- "$1"', [followed]);
  // A name that is not UTF-8 does not survive as text, so the path that is judged would be another one.
  if (!/^\/[^\0\uFFFD]*\0$/.test(stdout)) throw new ToolRefusal(`${path} leads to a name that is not valid UTF-8.`);
  const real = checkSpelling(posix.join(stdout.slice(0, -1), last), context, path);
  if (!real) throw new ToolFailure(`${path} names a folder. Give the path of a file.`);
  return real;
}

export async function resolveForWriting(
  path: string,
  context: ToolContext,
  options?: { followLastLink: boolean },
): Promise<string> {
  const real = await resolveFile(path, context, options);
  const reason = context.refuseWrite(real);
  if (reason !== undefined) throw new ToolRefusal(reason || `${real} may not be changed.`);
  return real;
}

/** As an argument. The prefix keeps a name such as "-" or "--help" from being read as an option. */
export const asArgument = (relative: string): string => `./${relative}`;

/** For `xargs -0`. */
export const asList = (files: readonly string[]): string => files.map((file) => `${asArgument(file)}\0`).join('');
