export { isLoopback, matches, type Place, placeOf } from './place';
export type { NetworkPolicy } from './policy';
export * from './proxy';
export { authorizationFor, type Credential } from './tokens';
export type { Upstream } from './upstream';
