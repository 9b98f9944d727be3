import { restorableKindOf, configuresRunner, type Restorer } from '@andon/ecosystems';
import type { Restoration } from '@andon/git';
import type { PathTest } from '@andon/guards';
import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import { findCommandInputs, SCRIPT_FILES, scriptsOf, type BaseFiles, type CommandInputs } from './command-inputs';

const FIXTURE = /(^|\/)(_*fixtures?_*|testdata)\//i;

/** How a change alters what the verify commands run. */
export interface VerifyEdits {
  /** Files in which the commands themselves differ. */
  commands: string[];
  /** Files that configure a runner. */
  settings: string[];
  /** Give all of them the base's version. */
  restorations: Restoration[];
  /** The same for two changes only if they leave these files the same. */
  subject: string;
}

export interface Comparison {
  commands: readonly string[];
  touched: readonly string[];
  isTest: PathTest;
  base: BaseFiles;
  readChanged(path: string): Promise<string | undefined>;
}

export async function findVerifyEdits(comparison: Comparison): Promise<VerifyEdits> {
  const { commands, base, touched, isTest } = comparison;
  const inputs = await findCommandInputs(commands, base, touched);
  const edits: Omit<VerifyEdits, 'subject'> = { commands: [], settings: [], restorations: [] };
  const hash = createHash('sha256');

  for (const path of touched) {
    // A manifest deep among the tests is sample data. A project of tests has its build script there.
    const isSample = isTest(path) && (FIXTURE.test(path) || /\/.*\/.*\.(json|toml|xml)$/.test(path));
    const kind = restorableKindOf(path);
    const restorer = isSample ? undefined : kind?.restoreChecks;
    const isCommand = inputs.isCommandFile(path);
    const isSetting = (configuresRunner(path) && !kind) || (inputs.programs.has(path) && !isTest(path));
    if (!restorer && !isCommand && !isSetting) continue;

    const [before, after] = await Promise.all([base.read(path), comparison.readChanged(path)]);
    // A new package brings checks of its own, and takes none away. A new manifest beside old files can.
    if (restorer && before === undefined && isNewFolder(posix.dirname(path), base)) continue;
    const restoration = restorer ? restoreManifest(path, restorer, before, after) : { path };
    if (!restoration) continue;
    edits[isCommand || altersScripts(path, before, after, inputs) ? 'commands' : 'settings'].push(path);
    edits.restorations.push(restoration);
    hash.update(JSON.stringify([path, after]));
  }
  return { ...edits, subject: hash.digest('hex') };
}

const isNewFolder = (folder: string, { paths }: BaseFiles): boolean =>
  folder !== '.' && !paths.some((path) => path.startsWith(`${folder}/`));

function restoreManifest(
  path: string,
  restorer: Restorer,
  before = '',
  after: string | undefined,
): Restoration | undefined {
  try {
    const text = restorer(before, after ?? '');
    if (text === undefined) return undefined;
    return after === undefined || text === '' || text === before ? { path } : { path, text };
  } catch {
    // What cannot be parsed cannot be compared in part.
    return { path };
  }
}

function altersScripts(
  path: string,
  before: string | undefined,
  after: string | undefined,
  inputs: CommandInputs,
): boolean {
  if (before === undefined || !SCRIPT_FILES.includes(posix.basename(path))) return false;
  const [old, now] = [scriptsOf(before), scriptsOf(after)];
  return [...inputs.scripts].some((name) => old.get(name) !== now.get(name));
}
