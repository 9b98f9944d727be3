export * from './contract';
export * from './intake';
export * from './workspaces';
export { Git, GitError } from './git';
export * from './remote-branches';
export * from './cache';
