export { firstAllowanceOf, usedMicroUsd } from './allowances';
export { runLeftMicroUsd, type DaySpend } from './budgets';
export type { Claim, Command, Refusal, SpendReports } from './commands';
export { ESCALATE } from './conclude';
export { applies } from './conditions';
export { decide } from './decide';
export {
  EVENT_DATA_SCHEMAS,
  EVENT_TYPES,
  EVENT_VERSION,
  readEvent,
  type EventData,
  type HiddenText,
  type RunEvent,
  type RunRequest,
} from './events';
export { addUsage, evolve, fold } from './evolve';
export { exactMatcherOf, matcherOf, type PathTest } from './globs';
export { costCapOf, overridesOf } from './overrides';
export { missingEvidence } from './readiness';
export {
  isLiftedBySettings,
  nextStepOf,
  reasonSchema,
  remedyOf,
  resumptionOf,
  type Reason,
  type ReasonCode,
} from './reason';
export { matchSchema, type FixedAgent, type Match, type RunSettings } from './run-settings';
export {
  attemptsOf,
  baseChecksOf,
  baseChecksStepOf,
  conflictedPaths,
  currentPlan,
  endingOfPullRequest,
  exemptionNotes,
  hasRequestKey,
  hiddenTextNotes,
  isActive,
  isPassedWrite,
  issueToClose,
  isVerification,
  leasedSteps,
  mergesOf,
  nodeOf,
  openSteps,
  roleOf,
  spentMicroUsd,
  stepHolding,
  stepsSinceLastWrite,
  unblockedSteps,
  waitingSteps,
  type Lease,
  type LeasedStep,
  type Run,
  type Step,
} from './state';
export {
  checkSchema,
  evidenceSchema,
  guardRecordSchema,
  proofSchema,
  reportSchema,
  stepEndingSchema,
  type Check,
  type Commands,
  type Evidence,
  type GuardRecord,
  type Proof,
  type RecordedChange,
  type Report,
  type StepEnding,
  type StepResult,
  type StepTrace,
} from './step-result';
export {
  allowanceRequestSchema,
  commitSchema,
  hashSchema,
  isStepService,
  NO_USAGE,
  runIdSchema,
  SERVICES,
  sourceSchema,
  statusSchema,
  stepServiceSchema,
  SUPPORT_SERVICES,
  usageSchema,
  type AllowanceRequest,
  type Artifacts,
  type Change,
  type Refs,
  type ServiceName,
  type Source,
  type Status,
  type StepService,
  type SupportService,
  type Usage,
} from './primitives';
export { isCausedBySender } from './authorship';
export { ownFaultOf } from './faults';
export {
  forgeRepositorySchema,
  keyOfRepository,
  pointsSchema,
  type ForgeRepository,
  type Notice,
  type Observation,
  type Origin,
  type Point,
  type Repair,
  type Target,
} from './forge-facts';
export { outsideCommandSchema, type OutsideCommand } from './outside-commands';
export { hunkSchema, MOST_TESTS_NAMED, testSummarySchema, type Hunk, type TestSummary } from './test-summary';
