export * from './score-log';
export * from './scorers';
export * from './summary';
