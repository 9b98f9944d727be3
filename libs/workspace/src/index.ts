export * from './workspace';
export * from './workspaces';
