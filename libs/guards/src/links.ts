import type { GuardRecord } from '@andon/run';
import type { ChangedFile } from './changed-file';
import { listPaths } from './list-paths';
import { isHidden } from './protected-paths';

function leavesTree(path: string, target: string): boolean {
  const parts = target.split('/').filter((part) => part !== '.');
  const ups = parts.lastIndexOf('..') + 1;
  // After a name, `..` starts from wherever that name leads, and the name may be another link.
  const climbsLate = parts.slice(0, ups).some((part) => part !== '..');
  const depth = path.split('/').length - 1;
  return (
    parts[0] === '' ||
    climbsLate ||
    ups > depth ||
    parts.some((part) => part.toLowerCase() === '.git') ||
    isHidden(target)
  );
}

export function checkLinks(files: readonly ChangedFile[]): GuardRecord {
  const links = files.flatMap(({ path, linkTarget }) => (linkTarget === undefined ? [] : { path, linkTarget }));
  const record = { guard: 'links', examined: { files: files.length, links: links.length } };
  const refuse = (message: string): GuardRecord => ({ ...record, refusal: { code: 'out_of_scope', message } });
  if (files.length === 0) return refuse('There were no files to check for links.');
  const leaving = links.filter(({ path, linkTarget }) => leavesTree(path, linkTarget)).map(({ path }) => path);
  return leaving.length > 0
    ? refuse(`The change has links that may lead out of the project's files: ${listPaths(leaving)}.`)
    : record;
}
