export { collect, ECOSYSTEMS, envFor } from './all';
export { declarationsIn, declaresOrLocks, manifestKindOf } from './declarations';
export { describeLockfileChange } from './describe-lockfile';
export { detectApp, detectUiPaths } from './detection/detect-app';
export { detectCommands, type Detected } from './detection/detect-commands';
export { isSampleData } from './detection/folders';
export { isSourceFile, languageSchema } from './detection/languages';
export type { Repository } from './detection/project-files';
export { renderProjectFile } from './detection/render-project-file';
export { detectTraits, frameworksOf, packageKey, type Traits } from './detection/traits';
export type { Host, SetupArea } from './ecosystem';
export { anyName, anyOf } from './formats/patterns';
export type { Restorer } from './formats/restorers';
export {
  entryPattern,
  isLockable,
  isLockfile,
  LOCK_TOOLS,
  lockfileAt,
  lockfileFollows,
  manifestOf,
  type LockTool,
} from './lockfiles';
export { configuresRunner, isCache, isGenerated, isInstalled, isInstallFolder, isManifest, isOutput } from './paths';
export { readPackageSettings, registriesIn, registryRoot, registryUrl, takesBareToken } from './registries';
export { describeFailures, labelOf } from './reports/describe';
export { readNamedReport } from './reports/named-report';
export { ReportBuilder, UnreadableReportError } from './reports/report-builder';
export type { ReportFile, Selection } from './reports/runner';
export { askRunners, canNarrow, RUNNERS } from './reports/runners';
export type { BrokenSuite, TestCase, TestReport } from './reports/test-report';
export {
  BUILD_FAILURE,
  restorableKindOf,
  countPassed,
  inSourceTestPatterns,
  mayIsolateTests,
  testLinesOf,
  TESTS_AMONG_CODE,
  USUAL_TEST_PATHS,
  USUAL_TEST_PATTERNS,
  verbosely,
} from './tests';
