export { isLoopback, matches, type Endpoint, endpointOf } from './endpoint';
export type { NetworkPolicy } from './policy';
export { EgressProxy } from './proxy';
export type { Credential } from './tokens';
export type { Upstream } from './upstream';
