export { Cache, type CacheEntry, ignore } from './cache';
export { CacheUse } from './cache-use';
export { digest } from './digest';
export { removeFolder } from './remove-folder';
