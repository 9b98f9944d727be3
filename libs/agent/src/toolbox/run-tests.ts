import { describeFailures, labelOf, type BrokenSuite, type TestCase } from '@andon/ecosystems';
import { withoutFirstWord, withoutLastWord } from '@andon/secrets';
import { commandLine } from '@andon/settings';
import { runCheck, type CheckResult } from '@andon/workspace';
import { z } from 'zod';
import type { Annotations } from './annotations';
import { argument, defineTool, filePath, linesThatFit, MAX_RESULT_BYTES } from './define';
import { ToolFailure } from './failure';
import { checkSpelling } from './paths';
import { DEFAULT_SECONDS, describeOutput, timeout } from './run-command';

/** Less than a report keeps, so that the report's own cut, which can fall within a secret, is never shown. */
const MESSAGE_CHARACTERS = 3000;
const MOST_PASSES_NAMED = 10;

interface Wanted {
  name?: string;
  file?: string;
}

interface Finding {
  summary: string;
  failures: (TestCase | BrokenSuite)[];
  passed: TestCase[];
  isRed: boolean;
  /** No test's message tells the cause. */
  needsOutput: boolean;
}

interface CheckRun extends Finding {
  command: string;
  namesTests: boolean;
  output?: string;
}

export const runTests = defineTool(
  "Runs the project's checks as Andon will. It gives each failing test by name with its message, and a count of the " +
    'rest. Output is given only where no test explains a failure. With `name` or `file` it runs only those tests, ' +
    'where the runner can, which is much quicker.',
  {
    name: argument(1000).optional().describe("A test's name, or a part of it, without its file. Not a pattern."),
    file: filePath.optional().describe('A test file, from the root of the repository.'),
    check: z.int().positive().optional().describe('Runs only this one of the checks, counted from 1.'),
    timeoutSeconds: timeout,
  },
  async ({ name, file, check, timeoutSeconds = DEFAULT_SECONDS }, context) => {
    const { workspace, checks, annotations, signal } = context;
    const chosen = check ? checks.slice(check - 1, check) : checks;
    if (chosen.length === 0)
      throw new ToolFailure(`Nothing was run: the project has ${checks.length || 'no'} verify commands.`);
    const wanted = { name, file: (file && checkSpelling(file, context)) || undefined };
    const options = {
      onlyNames: name ? [name] : [],
      onlyFiles: wanted.file ? [wanted.file] : [],
      maxOutputBytes: Math.floor(MAX_RESULT_BYTES / (chosen.length + 1)),
      signal,
    };
    const runs: CheckRun[] = [];
    let leftMs = timeoutSeconds * 1000;
    for (const entry of chosen) {
      const result = await runCheck(workspace, entry, { ...options, timeoutMs: Math.max(1, Math.ceil(leftMs)) });
      if (signal.aborted) throw new ToolFailure('The call was ended before the checks had run.');
      const finding = readResult(result, wanted);
      runs.push({
        ...finding,
        command: commandLine(entry),
        namesTests: result.report !== undefined,
        output: finding.needsOutput ? describeOutput(result, timeoutSeconds, annotations) : undefined,
      });
      if (result.timedOut) break;
      leftMs -= result.durationMs;
    }
    return describeAll(runs, wanted, annotations);
  },
);

const isNarrow = ({ name, file }: Wanted): boolean => name !== undefined || file !== undefined;

function readResult(result: CheckResult, wanted: Wanted): Finding {
  const { report, exitCode, narrowed } = result;
  if (!report) {
    const summary = `exit code ${exitCode}. It names no tests${isNarrow(wanted) ? ', so all of it ran' : ''}.`;
    return { summary, failures: [], passed: [], isRed: exitCode !== 0, needsOutput: exitCode !== 0 };
  }
  const { name = '', file } = wanted;
  // Some runners name no file. A hook that fails has the name of its suite.
  const isWanted = (test: TestCase): boolean =>
    (narrowed && test.status === 'failed') ||
    ((test.name.includes(name) || test.id === name) && (!file || (test.file ?? file) === file));
  const having = (status: TestCase['status']): TestCase[] =>
    report.tests.filter((test) => test.status === status && isWanted(test));
  const [passed, failures] = [having('passed'), [...report.broken, ...having('failed')]];
  const namesCause = report.broken.length > 0 || report.tests.some(({ status }) => status === 'failed');
  // With tests left out, a limit on coverage can fail the command.
  const isUnexplained = exitCode !== 0 && !namesCause && !(narrowed && passed.length > 0);
  const isCut = report.isPartial || result.timedOut || result.limit !== undefined;
  const summary = [
    `${failures.length} failed, ${passed.length} passed, ${having('skipped').length} skipped.`,
    isCut && 'It stopped before the end of its tests, and those that did not run have not passed.',
    isUnexplained && `No test explains its exit code ${exitCode}.`,
  ];
  return {
    summary: summary.filter(Boolean).join(' '),
    failures,
    passed,
    isRed: failures.length > 0 || isCut || (isUnexplained && !narrowed),
    needsOutput:
      isUnexplained || result.timedOut || result.limit !== undefined || failures.some(({ message }) => !message),
  };
}

function describeAll(runs: readonly CheckRun[], wanted: Wanted, annotations: Annotations): string {
  const failures = runs.flatMap((run) => run.failures);
  const passed = runs.flatMap((run) => run.passed);
  const shorten = (message: string, most: number): string =>
    withoutMiddle(annotations.clearOutput(message), Math.min(most, MESSAGE_CHARACTERS), annotations);
  const named = describeFailures(failures, shorten);
  if (isNarrow(wanted) && passed.length <= MOST_PASSES_NAMED)
    named.push(...passed.map((test) => `PASSED ${labelOf(test)}`));
  const ranNone = failures.length + passed.length === 0 && runs.some(({ namesTests }) => namesTests);
  const hint = isNarrow(wanted) ? ' Check the spelling, and that the checks find that file.' : '';
  const outputs = runs.flatMap(({ command, output }) => (output ? `The output of \`${command}\`:\n${output}` : []));
  const text = [
    ...linesThatFit(
      named.map((lines) => annotations.clearOutput(lines)),
      MAX_RESULT_BYTES - Buffer.byteLength(outputs.join()),
    ),
    runs.map(({ command, summary }) => `\`${command}\`: ${summary}`).join('\n'),
    ...(ranNone ? [`No test ran.${hint}`] : []),
    ...outputs,
  ].join('\n\n');
  if (ranNone || runs.some(({ isRed }) => isRed)) throw new ToolFailure(text);
  return text;
}

function withoutMiddle(text: string, most: number, annotations: Annotations): string {
  if (text.length <= most) return text;
  const tail = Math.floor(most / 3);
  const gap = annotations.note('[The middle of this message was cut.]');
  return `${withoutLastWord(text.slice(0, most - tail))}\n${gap}\n${withoutFirstWord(text.slice(-tail))}`;
}
