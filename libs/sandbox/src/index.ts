export type { NetworkPolicy } from '@andon/egress';
export { checkSandbox, createSandbox } from './adapters/adapters';
export { type Command, type CommandResult, SandboxUnavailableError } from './command';
export { isWithin, type Mount, readOnly, SANDBOX_HOME, WORKSPACE } from './mount';
export type { RunOptions, Sandbox, SetupNetwork } from './sandbox';
export { tokenProblem } from './setup-network/registries';
export { socketFolder } from './socket-folder';
export { strictShell } from './strict-shell';
export { createVolume, type Volume } from './volume';
