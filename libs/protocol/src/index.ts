export * from './bus';
export * from './http';
export * from './title';
