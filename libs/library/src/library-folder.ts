import { refuse, type Located, type Parsed, type Problem } from '@andon/settings';
import { locateWorkflow, parseAgent, type AgentDefinition, type Graph } from '@andon/workflow';
import { readdir, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { parseScorer, type ScorerDefinition } from './scorer';
import { isAbsent, loadUserFile, unreadable } from './user-file';

export interface Library {
  workflows: ReadonlyMap<string, Located<Graph>>;
  agents: ReadonlyMap<string, AgentDefinition>;
  scorers: ReadonlyMap<string, ScorerDefinition>;
}

export interface LibraryFolder extends Library {
  /** The definitions that were found, valid or not. */
  files: string[];
  problems: Problem[];
}

const MAX_ENTRIES = 500;

/** Reads `workflows/NAME.md` and `agents/NAME/agent.md`. A missing folder is an empty library. */
export async function readLibraryFolder(root: string): Promise<LibraryFolder> {
  const workflows = new Map<string, Located<Graph>>();
  const agents = new Map<string, AgentDefinition>();
  const files: string[] = [];
  const problems: Problem[] = [];
  const take = <T>(parsed: Parsed<T>): T | undefined => {
    if (parsed.ok) return parsed.value;
    parsed.problems.forEach((problem) => problems.push(problem));
    return undefined;
  };

  for (const path of take(await entriesOf(join(root, 'workflows'))) ?? []) {
    if (!path.endsWith('.md')) {
      take(await misplaced(path, 'A workflow is read only from workflows/NAME.md.'));
      continue;
    }
    files.push(path);
    const workflow = take(await loadUserFile(path, locateWorkflow));
    if (workflow) workflows.set(basename(path, '.md'), workflow);
  }

  for (const folder of take(await entriesOf(join(root, 'agents'))) ?? []) {
    const path = join(folder, 'agent.md');
    if (await isAbsent(path)) {
      take(await misplaced(folder, 'An agent is read only from agents/NAME/agent.md.'));
      continue;
    }
    files.push(path);
    const agent = take(await loadUserFile(path, (file) => parseAgent(basename(folder), file)));
    if (agent) agents.set(agent.name, agent);
  }
  const scorers = new Map<string, ScorerDefinition>();
  for (const folder of take(await entriesOf(join(root, 'scorers'))) ?? []) {
    const path = join(folder, 'scorer.md');
    files.push(path);
    const scorer = take(await loadUserFile(path, (file) => parseScorer(basename(folder), file)));
    if (scorer) scorers.set(scorer.name, scorer);
  }
  return { workflows, agents, scorers, files, problems };
}

/** The definitions of all the libraries. A later one replaces an earlier one of the same name. */
export function overlay(...libraries: Library[]): Library {
  return {
    workflows: new Map(libraries.flatMap((library) => [...library.workflows])),
    agents: new Map(libraries.flatMap((library) => [...library.agents])),
    scorers: new Map(libraries.flatMap((library) => [...library.scorers])),
  };
}

async function entriesOf(folder: string): Promise<Parsed<string[]>> {
  if (await isAbsent(folder)) return { ok: true, value: [] };
  try {
    const names = (await readdir(folder)).filter((name) => !/^(\.|readme\.md$)/i.test(name)).sort();
    if (names.length > MAX_ENTRIES)
      return refuse(folder, 0, `The folder has more than ${MAX_ENTRIES} entries. Remove those that are not used.`);
    return { ok: true, value: names.map((name) => join(folder, name)) };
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
