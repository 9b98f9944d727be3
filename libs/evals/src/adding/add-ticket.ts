import { testPathTest } from '@andon/guards';
import { messageOf, Refusal } from '@andon/home';
import { requireLinux } from '@andon/host';
import type { RecordedChange, Source } from '@andon/run';
import { commandLine } from '@andon/settings';
import type { Files } from '../cases/case-file';
import { readFiles } from '../cases/load-case';
import { within } from '../cases/write-case';
import { proveTests } from '../judging/hidden-tests';
import { splitTests } from '../mining/past-fixes';
import type { EvalSandbox } from '../sandbox';
import type { CaseSource, NewCase } from './new-case';

const MAX_FILE_BYTES = 16 * 2 ** 20;
const GIVE_TESTS = 'Give tests that fail on the base with --hidden DIR.';

/** The stops that can be the right answer to a ticket. */
const RIGHT_STOPS = ['premise_wrong', 'needs_information', 'cannot_plan'];

/** The files that the change leaves in place, and whether they are all of it. */
async function filesOf({ workspaces }: EvalSandbox, source: Source, change: RecordedChange): Promise<[Files, boolean]> {
  const files: Files = {};
  for (const path of change.files) {
    const text = await workspaces.readFile(source, path, { change, maxBytes: MAX_FILE_BYTES });
    if (text !== undefined && !text.includes('\uFFFD')) files[path] = text;
  }
  return [files, Object.keys(files).length === change.files.length];
}

const givenTests = (folder: string): Promise<Files> =>
  readFiles(folder).catch((error: unknown) => {
    throw new Refusal('bad_usage', `--hidden must be a folder of tests (${messageOf(error)}).`);
  });

async function withHiddenTests(
  { run, name, note }: CaseSource,
  folder: string | undefined,
  sandbox: EvalSandbox,
): Promise<NewCase> {
  const { source, commands, settings, reviewedCommit, change } = run;
  if (!commands)
    throw new Refusal('bad_case', `${run.id} ended before its checks were known. Fix that, and run it again.`);
  const [files, isWhole] = reviewedCommit && change ? await filesOf(sandbox, source, change) : [{}, false];
  const own = splitTests(files, testPathTest(settings.project.testPaths));
  const tests = folder ? await givenTests(folder) : own.tests;
  if (Object.keys(tests).length === 0)
    throw new Refusal('bad_case', `There is no test to judge a fix by. ${GIVE_TESTS}`);
  // Tests that a person brings may be meant to show that the run's change was wrong.
  const solution = !folder && isWhole && Object.keys(own.solution).length > 0 ? own.solution : undefined;

  note('Checking in the sandbox that the tests fail without a fix.');
  const hidden = { commands: commands.verify.map(commandLine), files: tests };
  const proof = await proveTests(sandbox.testRunner(source, settings.project, commands.setup), hidden, solution);
  if ('refusal' in proof) throw new Refusal('bad_case', `${proof.refusal}\n${GIVE_TESTS}`);
  return {
    content: {
      kind: 'ticket',
      hidden: { ...hidden, ...proof, files: `${name}/hidden` },
      solution: solution && `${name}/solution`,
    },
    attachments: { ...within(`${name}/hidden`, tests), ...within(`${name}/solution`, solution ?? {}) },
    remark: folder
      ? 'A fix must pass your tests.'
      : "A fix must pass the tests that this run's agent wrote. Read them: they should hold for any right fix.",
  };
}

export async function ticketCaseOf(from: CaseSource, hiddenFolder: string | undefined): Promise<NewCase> {
  const { run } = from;
  if (run.given && !hiddenFolder)
    throw new Refusal('bad_case', `${run.id} started from a given change. Make a review case of it with --defect.`);
  if (hiddenFolder || run.reviewedCommit) {
    requireLinux();
    return from.inSandbox((sandbox) => withHiddenTests(from, hiddenFolder, sandbox));
  }
  const reason = run.stop?.reason.code;
  const ended = `${run.id} ended with ${reason ?? run.status}`;
  if (!reason || !RIGHT_STOPS.includes(reason))
    throw new Refusal('bad_case', `${ended}, which no case should expect. ${GIVE_TESTS}`);
  return {
    content: { kind: 'ticket', expect: { status: 'needs_human', reason } },
    attachments: {},
    remark: `A run must stop with ${reason}, as this one did. If that was wrong, add it with --hidden DIR instead.`,
  };
}
