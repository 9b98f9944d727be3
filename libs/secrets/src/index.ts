export { knownSecrets, SHORTEST_SECRET } from './known-secrets';
export { markOf, type Mark } from './marks';
export {
  ANY_SECRET_MARK,
  SECRET_MARK,
  withoutFirstWord,
  withoutLastWord,
  type RemovalOptions,
  type Span,
} from './removal';
export * from './secrets';
export { spellingsOf } from './spellings';
