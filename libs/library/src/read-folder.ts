import { refuse, type Parsed, type Problem, type TextFile } from '@andon/settings';
import { readdir, stat } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { parseLayer, type Layer, type Origin } from './layer';
import { MANIFEST, parseDefinitionPath } from './layout';
import { isAbsent, misnamed, readUserFile, unreadable } from './user-file';

const MAX_ENTRIES = 500;

/** Reads a library's folder. A missing one is an empty library. */
export async function readFolder(root: string, name: string, origin: Origin): Promise<Layer> {
  const files = new Map<string, TextFile>();
  const problems: Problem[] = [];
  const take = <T>(parsed?: Parsed<T>): T | undefined => {
    if (parsed?.ok === false) problems.push(...parsed.problems);
    return parsed?.ok ? parsed.value : undefined;
  };
  const list = async (folder: string): Promise<string[]> =>
    (take(await namesIn(join(root, folder))) ?? []).map((entry) => posix.join(folder, entry));
  const has = async (path: string): Promise<boolean> => !(await isAbsent(join(root, path)));

  async function read(path: string): Promise<void> {
    const file = take(await readUserFile(join(root, path)));
    if (file) files.set(path, file);
  }

  async function readAt(entry: string, path: string, rule: string): Promise<void> {
    if (parseDefinitionPath(path) && (await has(path))) await read(path);
    else take(await misplaced(join(root, entry), rule));
  }

  async function readSkills(folder: string): Promise<void> {
    for (const entry of await list(folder))
      await readAt(entry, `${entry}/SKILL.md`, 'A skill is read only from skills/NAME/SKILL.md.');
  }

  if (await has(MANIFEST)) await read(MANIFEST);
  else take(await misnamed(join(root, MANIFEST)));
  for (const entry of await list('workflows'))
    await readAt(entry, entry, 'A workflow is read only from workflows/NAME.md.');
  for (const entry of await list('agents')) {
    // A folder with skills alone gives them to another library's agent of that name.
    const onlySkills = (await has(`${entry}/skills`)) && (await list(entry)).length === 1;
    if (!onlySkills) await readAt(entry, `${entry}/agent.md`, 'An agent is read only from agents/NAME/agent.md.');
    await readSkills(`${entry}/skills`);
  }
  await readSkills('skills');
  for (const entry of await list('scorers'))
    await readAt(entry, `${entry}/scorer.md`, 'A scorer is read only from scorers/NAME/scorer.md.');
  return parseLayer(name, origin, files, problems);
}

async function namesIn(folder: string): Promise<Parsed<string[]>> {
  if (await isAbsent(folder)) return { ok: true, value: [] };
  try {
    const names = (await readdir(folder)).filter((name) => !/^(\.|readme\.md$)/i.test(name)).sort();
    if (names.length > MAX_ENTRIES)
      return refuse(folder, 0, `The folder has more than ${MAX_ENTRIES} entries. Remove those that are not used.`);
    return { ok: true, value: names };
  } catch (error) {
    return unreadable(folder, error);
  }
}

/** What looks like a definition must not be passed over: its author believes that it applies. Backups may be. */
async function misplaced(path: string, rule: string): Promise<Parsed<undefined>> {
  const isFile = await stat(path).then(
    (status) => status.isFile(),
    () => false,
  );
  if (isFile && !/\.(md|markdown|ya?ml|md\.txt)$/i.test(path)) return { ok: true, value: undefined };
  return refuse(path, 0, `${rule} Rename this, or move it out of the library.`);
}
