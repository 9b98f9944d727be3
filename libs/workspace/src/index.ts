export * from './contract';
export * from './intake';
export * from './workspaces';
