import { Excerpt } from '../reports/excerpt';

/** These overlook red tests when Surefire is told to, and leave no report of its kind. */
export const OTHER_PLUGINS = /\b(scalatest|frontend|invoker|jasmine|karma|tycho-surefire|nar)(-maven|-plugin|:)/;
/** Surefire says this for every kind of failure, also when it has been told to go on. */
const FAILED_TESTS = /(?:Please refer to|See) (.+) for the individual test results/;
const CRASH = /The forked VM terminated without|There was (a timeout|an error) in the fork/;
const COMPILER_ERROR = /^\[ERROR\] (?:file:\/\/)?(\/.+?\.(?:java|kt|scala|groovy)):/;
/** The JVM's frames and Maven's advice. */
const NOISE = /^(\[ERROR\])?\s*(at |Command was |-> \[Help|\[Help|To see the full|Re-run Maven|For more information|$)/;

/** What Maven's output tells and its reports do not. */
export class BuildLog {
  /** The report folders of the test runs that failed. */
  readonly failedFolders: string[] = [];
  readonly crashedClasses = new Set<string>();
  /** The compiler's messages, by the absolute path of the source. */
  readonly notCompiled = new Map<string, Excerpt>();
  readonly failedGoals: string[] = [];
  readonly errors = new Excerpt();
  hasCrashed = false;
  hasSkippedModules = false;
  hasCountedTests = false;
  /** A plugin ran that may have tests, and is neither Surefire nor Failsafe. */
  hasOtherPlugin = false;
  private compilerError: Excerpt | undefined;
  private isListingCrashes = false;

  add(line: string): void {
    const text = line.replace(/^\[ERROR\] /, '');
    const folder = line.includes(' for the individual ') && FAILED_TESTS.exec(line)?.[1];
    if (folder) this.failedFolders.push(folder);
    if (this.isListingCrashes && /^[\w.$]+$/.test(text)) this.crashedClasses.add(text);
    else this.isListingCrashes = text === 'Crashed tests:';
    if (!line.startsWith('[')) {
      this.hasCrashed ||=
        /^(\S+Exception: )?(ExecutionException )?(The forked|There was)/.test(line) && CRASH.test(line);
      return this.compilerError?.add(line);
    }

    const goal = /^\[INFO\] --- (?!(?:maven-)?(?:surefire|failsafe))(\S+)/.exec(line)?.[1] ?? '';
    this.hasOtherPlugin ||= /:(integration-)?test$/.test(goal) || OTHER_PLUGINS.test(goal);
    this.hasCountedTests ||= /^\[\w+\] Tests run: [1-9]/.test(line);
    this.hasSkippedModules ||= /^\[INFO\] .* SKIPPED$/.test(line);
    this.compilerError = undefined;
    if (text === line || NOISE.test(line)) return;
    this.errors.add(text);
    this.hasCrashed ||= CRASH.test(line);
    if (text.startsWith('Failed to execute goal')) this.failedGoals.push(text);
    const source = COMPILER_ERROR.exec(line)?.[1];
    // Maven repeats the compiler's messages at its end.
    if (!source || this.notCompiled.get(source)?.text.includes(text)) return;
    this.compilerError = this.notCompiled.get(source) ?? new Excerpt();
    this.notCompiled.set(source, this.compilerError);
    this.compilerError.add(text);
  }
}
