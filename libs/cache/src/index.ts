export { Cache, type CacheEntry } from './cache';
export { CacheUse } from './cache-use';
export { digest } from './digest';
export { removeFolder } from './remove-folder';
