export * from './agent';
export * from './answers';
export * from './edges';
export * from './graph';
export * from './parse-agent';
export * from './parse-workflow';
export * from './roles';
export * from './tokens';
