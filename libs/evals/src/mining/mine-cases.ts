import { detectCommands } from '@andon/ecosystems';
import { openRepository, RepositoryError } from '@andon/git';
import { testPathTest } from '@andon/guards';
import { homeOf, Refusal } from '@andon/home';
import { requireLinux } from '@andon/host';
import { openProject } from '@andon/host/settings';
import { commandLine, type ProjectFile } from '@andon/settings';
import { SetupFailedError } from '@andon/workspace';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { writableFolderOf } from '../cases/sets';
import { within, writeCase } from '../cases/write-case';
import { proveTests } from '../judging/hidden-tests';
import { type EvalSandbox, withSandbox } from '../sandbox';
import { type PastFix, pastFixes } from './past-fixes';

export interface MineOptions {
  repo?: string;
  set: string;
  limit: number;
  depth: number;
  all?: boolean;
}

type Target = { location: string; project: ProjectFile; set: string };
type Result = { file: string } | { refusal: string };
type Mined = { commit: string; subject: string } & Result;

interface Progress {
  signal: AbortSignal;
  onCandidate: (commit: string, subject: string) => void;
  onResult: (result: Result) => void;
}

const nameOf = (commit: string): string => `fix-${commit.slice(0, 10)}`;

async function caseOf(fix: PastFix, { location, project, set }: Target, sandbox: EvalSandbox): Promise<Result> {
  const repository = await openRepository({ location, base: fix.base, cacheDir: homeOf(process.env).cache });
  const source = await repository.store([], sandbox.artifacts);
  const detected = await detectCommands(await sandbox.treeOf(source));
  const { setup = detected.setup, verify = detected.verify } = project;
  const commands = verify.map(commandLine);
  if (commands.length === 0)
    return { refusal: 'No checks were found at that commit. List them under `verify` in andon.yaml.' };

  const tests = sandbox.testRunner(source, project, setup);
  const { failure } = await tests.runOnBase(commands, {});
  if (failure) return { refusal: `The checks fail before the fix: ${failure}` };
  const proof = await proveTests(tests, { commands, files: fix.tests }, fix.solution);
  if ('refusal' in proof) return proof;

  const name = nameOf(fix.commit);
  const content = {
    kind: 'ticket' as const,
    about: `Mined from ${fix.commit}.`,
    ticket: fix.ticket,
    repository: { location, commit: fix.base },
    hidden: { commands, ...proof, files: `${name}/hidden` },
    solution: `${name}/solution`,
    settings: { ...project, setup, verify },
  };
  const attachments = { ...within(`${name}/hidden`, fix.tests), ...within(`${name}/solution`, fix.solution) };
  return { file: await writeCase(set, name, content, attachments) };
}

function asRefusal(error: unknown): Result {
  if (error instanceof SetupFailedError || error instanceof RepositoryError) return { refusal: error.message };
  throw error;
}

/** Makes a case of each past fix whose tests fail before it and pass after it. */
export async function mineCases(
  options: MineOptions,
  { signal, onCandidate, onResult }: Progress,
): Promise<{ set: string; cases: Mined[]; leftOut: Mined[] }> {
  const { repo = '.', limit, depth, all = false } = options;
  requireLinux();
  const set = writableFolderOf(options.set);
  if (!existsSync(repo))
    throw new Refusal('bad_repository', `There is no folder ${repo}. Mining reads a clone on this machine.`);
  const { repository, project } = await openProject(homeOf(process.env), repo);
  const { location, baseCommit: head } = repository;

  return withSandbox({ signal }, async (sandbox) => {
    const [cases, leftOut]: [Mined[], Mined[]] = [[], []];
    for await (const fix of pastFixes({
      folder: location,
      head,
      depth,
      all,
      isTest: testPathTest(project.testPaths),
    })) {
      const { commit, subject } = fix;
      if (existsSync(join(set, `${nameOf(commit)}.yaml`))) continue;
      onCandidate(commit, subject);
      const result = 'refusal' in fix ? fix : await caseOf(fix, { location, project, set }, sandbox).catch(asRefusal);
      signal.throwIfAborted();
      onResult(result);
      ('file' in result ? cases : leftOut).push({ commit, subject, ...result });
      if (cases.length >= limit) break;
    }
    return { set, cases, leftOut };
  });
}
