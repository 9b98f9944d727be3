export * from './config';
export * from './project-file';
