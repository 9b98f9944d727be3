export * from './agent';
export * from './answers';
export * from './graph';
export * from './roles';
