export {
  causeOf,
  describeCommands,
  extractGuidance,
  lostBytesRecord,
  refusePath,
  scanChange,
  type CommandRun,
  type Section,
} from './standalone';
export { Agents, type Question, type Reply } from './agents';
export { changeOf, guardDiffSize, protectionOf } from './change-guards';
export { excerpt } from './excerpt';
export { Job, stopped, type Outcome, type StepHandler } from './job';
export { readRepairItems } from './repair-items';
export { ENV, startStepService, type StepServiceOptions } from './step-service';
