export * from './changed-file';
export * from './diff-size';
export * from './empty-diff';
export * from './protected-paths';
export * from './verify-commands';
export * from './known-secrets';
