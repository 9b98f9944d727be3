export { knownSecrets } from './known-secrets';
export * from './secrets';
