export { cleanText, NOT_UTF8, TOO_LARGE } from './clean-text';
export {
  configSchema,
  sandboxSettingsSchema,
  type CommandLimits,
  type Config,
  type Limits,
  type Price,
  type Registry,
  type SandboxSettings,
} from './config';
export { contentOf, locateProjectFile, parseProjectFile } from './parse-settings';
export {
  describeProblems,
  MAX_FILE_BYTES,
  problemsOf,
  quote,
  refuse,
  unlessProblems,
  type Parsed,
  type Problem,
  type TextFile,
} from './problem';
export { projectFileSchema, type ProjectFile } from './project-file';
export { suggest } from './suggestion';
export { parseYaml, type Located } from './yaml-file';
export type { Path } from './schema-lookup';
export { commandEntrySchema, commandLine, pathsOf, type CommandEntry } from './command-entry';
export { type OidcSettings } from './sections/access';
export {
  executorNameSchema,
  executorSchema,
  executorsSchema,
  type Executors,
  type ExecutorSettings,
} from './sections/executors';
export { fleetSettings } from './sections/fleet';
export {
  browserSettingsSchema,
  evidenceSettingsSchema,
  projectReviewSettings,
  reviewSettings,
  type DriverSettings,
} from './sections/reviews';
export { type ScoringSettings } from './sections/scoring';
export { globListsOf, refuseBadGlobs } from './glob-lists';
export { globProblem, globsIn, piecesOf, spellingsOf } from './glob-text';
