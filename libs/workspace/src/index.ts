export * from './contract';
export * from './workspaces';
