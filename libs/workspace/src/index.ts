export { type CheckOptions, type CheckResult, runCheck } from './checks/run-check';
export {
  ChangeBreaksSetupError,
  type DependencyRequest,
  type DependencyUpdate,
  type Environment,
  type LockfileRules,
  type OpenRequest,
  type ReadCommitted,
  SetupFailedError,
  type Snapshot,
  type Workspace,
} from './workspace';
export { Workspaces } from './workspaces';
