export * from './config-file';
export * from './idempotency';
export * from './libraries';
export * from './library-log';
export * from './providers';
export * from './recorder';
export * from './refusal';
export * from './runs';
