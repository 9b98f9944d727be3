export { type Assignment, assignExecutor, withModel } from './assign';
export { type Choice, chooseExecutor } from './choose';
export { BUILT_IN_EXECUTORS, EXECUTOR_CREDENTIALS, executorSettingsProblems, isExecutorVariable } from './lookup';
