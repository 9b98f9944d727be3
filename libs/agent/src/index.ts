export * from './executors/choose';
export * from './executors/create';
export type * from './executor';
export type * from './toolbox/tool';
export * from './toolbox/toolbox';
