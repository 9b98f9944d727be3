export * from './bus';
export * from './http';
