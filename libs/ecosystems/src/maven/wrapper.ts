import { posix } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { UnreadableReportError } from '../reports/report-builder';
import { type ToolCall, withoutOptions, type Wrapper } from '../reports/wrapper';
import { BuildLog, OTHER_PLUGINS } from './build-log';
import { Modules } from './modules';
import { narrowing } from './narrow';
import { eachSurefireCase } from './surefire-report';

const TEST_GOAL =
  /^(test|(prepare-)?package|(p(re|ost)-)?integration-test|verify|install|deploy)$|:(integration-)?test(@|$)/;
/** No tests run, or the log goes elsewhere. */
const UNTOUCHED = /^(-D(skipTests|maven\.test\.skip)(=true)?$|(-l|--log-file|-v|--version|-h|--help)(=|$))/;
const DECIDES_ON_FAILURES =
  /testFailureIgnore>\s*(?!false)[\w$]|maven\.test\.failure\.ignore|(^|\s)(-fn|--fail-never)\b/;
/** A quiet log does not tell which plugins ran. */
const QUIET = /(^|\s)(-q|--quiet)\b/;
const REPORT = /^TEST-.*\.xml$/;
/** Where a build copies its resources, which may be reports. */
const COPIED = /\/(test-)?classes\//;

/** The first argument is Maven's script, or the project's `mvnw`. */
export const wrapMaven: Wrapper = async (call) => {
  const { files, record } = call;
  if (!call.args.some((arg) => TEST_GOAL.test(arg)) || call.args.some((arg) => UNTOUCHED.test(arg))) return undefined;
  const modules = new Modules(call);
  const config = files.read(`${call.cwd}/.mvn/maven.config`);
  const settings = [call.args.join(' '), config, ...modules.poms.values()];
  // `--fail-at-end` alone skips each module that depends on one with a red test. So Maven is told to overlook red
  // tests, and this fails in its place, unless the project has its own say or has tests that this cannot see.
  const overlooks =
    !QUIET.test(config) && !settings.some((text) => DECIDES_ON_FAILURES.test(text) || OTHER_PLUGINS.test(text));
  const args = [
    ...withoutOptions(call.args, /-ff|--fail-fast|-q|--quiet/),
    ...(call.args.some((arg) => /^(-fn|--fail-never)$/.test(arg)) ? [] : ['--fail-at-end']),
    ...narrowing(call),
  ];

  const log = new BuildLog();
  const hasFailed = (): boolean =>
    overlooks && (log.hasCrashed || log.failedFolders.some((folder) => modules.around(folder)));
  const before = files.find(REPORT);
  let exitCode = await call.run([...args, ...(overlooks ? ['-Dmaven.test.failure.ignore=true'] : [])], (colored) => {
    const line = colored.includes('\u001B') ? stripVTControlCharacters(colored) : colored;
    log.add(line);
    call.print(line === '[INFO] BUILD SUCCESS' && hasFailed() ? '[INFO] BUILD FAILURE' : colored);
  });
  if (overlooks && log.hasOtherPlugin && exitCode === 0) {
    call.print('[INFO] Andon runs Maven again, as a plugin from a parent POM may have overlooked red tests.');
    exitCode = await call.run(args, call.print);
  }
  const reports = [...files.find(REPORT)].filter(([path, stamp]) => before.get(path) !== stamp && !COPIED.test(path));
  // Another plugin may have run the tests, and then only the exit code is known.
  if (reports.length === 0 && exitCode === 0 && !hasFailed() && (log.hasOtherPlugin || log.hasCountedTests)) return 0;

  record({ event: 'start', runner: 'maven' });
  let hasRedUnitTest = false;
  for (const path of reports.map(([found]) => found).toSorted()) {
    const isRed = await recordReport(call, modules, path);
    hasRedUnitTest ||= isRed && !isFailsafes(path);
  }
  recordBroken(call, modules, log, exitCode !== 0 && reports.length === 0);
  record({ event: 'end', isPartial: log.hasCrashed || log.hasSkippedModules || log.notCompiled.size > 0 });
  if (exitCode !== 0 || !(hasFailed() || (overlooks && hasRedUnitTest))) return exitCode;
  call.print('[ERROR] There are test failures. Andon had Maven go on after them, to run the remaining tests.');
  return 1;
};

const isFailsafes = (report: string): boolean => report.includes('/failsafe-reports/');

/** Says whether a test in it failed. */
async function recordReport({ files, record }: ToolCall, modules: Modules, path: string): Promise<boolean> {
  const module = modules.around(posix.dirname(path));
  if (!module) return false;
  const place = `${posix.relative(files.root, module) || '.'}:${isFailsafes(path) ? 'failsafe' : 'surefire'}`;
  let isRed = false;
  try {
    await eachSurefireCase(files.open(path), ({ suite, className, method, status, message }) => {
      const file = modules.sourceOf(className, module) ?? modules.sourceOf(suite, module);
      const name = [className, method].filter(Boolean).join(' > ');
      isRed ||= status === 'failed';
      record({ event: status, id: `${place}::${name}`, name, file, message });
    });
  } catch (error) {
    if (!(error instanceof UnreadableReportError)) throw error;
    record({ event: 'broken', name: posix.relative(files.root, path), message: error.message });
  }
  return isRed;
}

function recordBroken({ files, record }: ToolCall, modules: Modules, log: BuildLog, ranNothing: boolean): void {
  for (const [path, { text }] of log.notCompiled) {
    record({ event: 'broken', file: posix.relative(files.root, path), message: text });
  }
  if (log.hasCrashed) {
    const message = `The test process ended before its tests did.\n${log.errors.text}`;
    for (const name of log.crashedClasses.size > 0 ? log.crashedClasses : [undefined]) {
      const file = name && [...modules.poms.keys()].map((module) => modules.sourceOf(name, module)).find(Boolean);
      record({ event: 'broken', name, file, message });
    }
  }
  // What fails beside the tests, such as a check of style, must not pass for a red test that is known.
  const isAboutTests = (line: string): boolean =>
    /:maven-(surefire|failsafe)-plugin:/.test(line) && (log.hasCrashed || line.includes('test failures'));
  const isAboutCode = (line: string): boolean => log.notCompiled.size > 0 && /:(test-)?(testC|c)ompile /.test(line);
  for (const message of log.failedGoals.filter((line) => !isAboutTests(line) && !isAboutCode(line))) {
    const [, plugin, goal, project] = /goal (?:\S+:(\S+):\S+(:\S+) \S+ )?on project ([^\s:]+)/.exec(message) ?? [];
    record({ event: 'broken', name: plugin ? `${plugin}${goal} in ${project}` : project, message });
  }
  if (ranNothing && !log.hasCrashed && log.failedGoals.length === 0)
    record({ event: 'broken', message: log.errors.text });
}
