import { tryParse } from './formats/tables';
import { lockfileAt } from './lockfiles';

const MOST_LISTED = 150;

const hostsIn = (text: string): Set<string> => new Set(text.match(/(?<=:\/\/)[\w.@:-]+|(?<=git@)[\w.-]+/g));

function listed(label: string, items: readonly string[]): string[] {
  const more = items.length > MOST_LISTED ? `, and ${items.length - MOST_LISTED} more` : '';
  return items.length > 0 ? [`${label} (${items.length}): ${items.slice(0, MOST_LISTED).join(', ')}${more}`] : [];
}

/** The text that a lockfile gives each package. Undefined when it is not what its name says, or too old to be read. */
function readEntries(path: string, text: string): Map<string, string> | undefined {
  const list =
    text.trim() && tryParse((text) => lockfileAt(path)?.read?.(text), text.trimStart().replaceAll('\r\n', '\n'));
  if (list === undefined) return undefined;
  const entries = new Map<string, Set<string>>();
  for (const [key, entry] of list || []) entries.set(key, (entries.get(key) ?? new Set<string>()).add(entry));
  return new Map([...entries].map(([key, texts]) => [key, [...texts].join('')]));
}

/** What a reviewer needs of a lockfile's change in place of its diff. An absent file is empty text. */
export function describeLockfileChange(path: string, before: string, after: string): string {
  const [old, now] = [readEntries(path, before), readEntries(path, after)];
  const oldHosts = hostsIn(before);
  const newHosts = [...hostsIn(after)].filter((host) => !oldHosts.has(host));
  const hosts = listed('Hosts that it did not name before', newHosts);
  if (!old || !now || old.size + now.size === 0)
    return [`${path}: no package could be read from it, so read the file yourself.`, ...hosts].join('\n');

  const added = [...now.keys()].filter((name) => !old.has(name));
  const removed = [...old.keys()].filter((name) => !now.has(name));
  const altered = [...now.keys()].filter((name) => old.has(name) && old.get(name) !== now.get(name));
  const scripted = added.filter((name) => lockfileAt(path)?.installScript?.test(now.get(name) ?? ''));
  const lines = [
    ...listed('Added', added),
    ...listed('Removed', removed),
    ...listed('Same version, but another source, checksum or detail', altered),
    ...listed('Added with an install script', scripted),
    ...hosts,
  ];
  return [`${path}:`, ...(lines.length > 0 ? lines : ['It changed outside the packages that it lists.'])].join('\n');
}
