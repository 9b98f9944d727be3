export * from './adapter';
export * from './escape';
export * from './forge';
export * from './forge-error';
export * from './forges';
export * from './own-comments';
export * from './signature';
