export * from './choose';
export * from './create-executor';
export type * from './executor';
export type * from './toolbox/tool';
export * from './toolbox/toolbox';
