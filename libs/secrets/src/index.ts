export { knownSecrets, SHORTEST_SECRET } from './known-secrets';
export { markOf, type Mark } from './marks';
export * from './secrets';
