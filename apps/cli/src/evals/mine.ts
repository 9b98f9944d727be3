import { detectCommands } from '@andon/ecosystems';
import { pastFixes, proveTests, within, writeCase, type PastFix } from '@andon/evals';
import { openRepository, RepositoryError } from '@andon/git';
import { testPathTest } from '@andon/guards';
import { EXIT, homeOf, Refusal } from '@andon/home';
import { requireLinux } from '@andon/host';
import { commandLine, parseProjectFile, type ProjectFile } from '@andon/settings';
import { SetupFailedError } from '@andon/workspace';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { JsonOption } from '../commands/define';
import { valid } from '@andon/host/settings';
import { projectFileOf, withIntake } from '@andon/host/repository';
import { note, print, printJson } from '../terminal/output';
import { clip, inert, oneLine, shellWord } from '../terminal/text';
import { counted } from '../terminal/units';
import { withScratch, type Scratch } from './scratch';
import { writableFolderOf } from './sets';

export interface MineOptions extends JsonOption {
  repo?: string;
  set?: string;
  limit: number;
  depth: number;
  all?: boolean;
}

interface Mine {
  location: string;
  project: ProjectFile;
  set: string;
  scratch: Scratch;
}

type Result = { file: string } | { refusal: string };

const nameOf = (commit: string): string => `fix-${commit.slice(0, 10)}`;

async function caseOf(fix: PastFix, { location, project, set, scratch }: Mine): Promise<Result> {
  const { workspaces, artifacts } = scratch;
  const repository = await openRepository({ location, base: fix.base, cacheDir: homeOf(process.env).cache });
  const source = await repository.store([], artifacts);
  const detected = await detectCommands({
    files: await workspaces.listFiles(source),
    read: (path) => workspaces.readFile(source, path),
  });
  const { setup = detected.setup, verify = detected.verify } = project;
  const commands = verify.map(commandLine);
  if (commands.length === 0)
    return { refusal: 'No checks were found at that commit. List them under `verify` in andon.yaml.' };

  const bench = scratch.bench(source, project, setup);
  const { failure } = await bench.runOnBase(commands, {});
  if (failure) return { refusal: `The checks fail before the fix: ${failure}` };
  const proof = await proveTests(bench, { commands, files: fix.tests }, fix.solution);
  if ('refusal' in proof) return proof;

  const name = nameOf(fix.commit);
  const file = await writeCase(
    set,
    name,
    {
      kind: 'ticket',
      about: `Mined from ${fix.commit}.`,
      ticket: fix.ticket,
      repository: { location, commit: fix.base },
      hidden: { commands, ...proof, files: `${name}/hidden` },
      solution: `${name}/solution`,
      settings: { ...project, setup, verify },
    },
    { ...within(`${name}/hidden`, fix.tests), ...within(`${name}/solution`, fix.solution) },
  );
  return { file };
}

function asRefusal(error: unknown): Result {
  if (error instanceof SetupFailedError || error instanceof RepositoryError) return { refusal: error.message };
  throw error;
}

export async function mineCases({
  repo = '.',
  set: setName = 'mined',
  limit,
  depth,
  all = false,
  json,
}: MineOptions): Promise<void> {
  requireLinux();
  const set = writableFolderOf(setName);
  if (!existsSync(repo))
    throw new Refusal('bad_repository', `There is no folder ${repo}. Mining reads a clone on this machine.`);
  const repository = await withIntake((intake) =>
    intake.openRepository({ location: repo, cacheDir: homeOf(process.env).cache }),
  );
  const { location, baseCommit: head } = repository;
  const project = valid(parseProjectFile((await projectFileOf(repository)) ?? { name: 'andon.yaml', text: '' }));

  const results: ({ commit: string; subject: string } & Result)[] = [];
  const made = (): typeof results => results.filter((result) => 'file' in result);
  await withScratch(async (scratch) => {
    for await (const fix of pastFixes({
      folder: location,
      head,
      depth,
      all,
      isTest: testPathTest(project.testPaths),
    })) {
      const { commit, subject } = fix;
      if (existsSync(join(set, `${nameOf(commit)}.yaml`))) continue;
      note(`${commit.slice(0, 10)} ${clip(oneLine(subject), 100)}`);
      const result =
        'refusal' in fix
          ? { refusal: fix.refusal }
          : await caseOf(fix, { location, project, set, scratch }).catch(asRefusal);
      scratch.signal.throwIfAborted();
      note('file' in result ? '  Kept.' : `  Left out. ${clip(oneLine(result.refusal.split('\n', 1).join()), 200)}`);
      results.push({ commit, subject, ...result });
      if (made().length >= limit) break;
    }
  });

  const cases = made();
  if (cases.length === 0) process.exitCode = EXIT.failed;
  if (json) return printJson({ set, cases, leftOut: results.filter((result) => 'refusal' in result) });
  if (cases.length === 0) {
    const remedy = results.length > 0 ? "--json has the checks' output" : 'Try --all, or a larger --depth';
    return print(`No new case: ${counted(results.length, 'new candidate')} in the last ${depth} commits. ${remedy}.`);
  }
  print(
    `Made ${counted(cases.length, 'case')} from ${counted(results.length, 'candidate')}, in ${inert(set)}.`,
    'Each ticket is a commit message. Read them, and reword any that gives its fix away or lacks a name that its tests need.',
    `Then: andon eval --set ${shellWord(setName)}`,
  );
}
