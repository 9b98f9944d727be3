export { baseUrlSchema, withoutLogin, type Credential, type ForgeAdapter, type IssueSnapshot } from './adapter';
export { blockQuote, breakReferences, escapeMarkdown, truncate } from './escape';
export type {
  Action,
  Author,
  Comment,
  FailedCheck,
  Forge,
  InlineComment,
  Issue,
  IssueEvent,
  Pull,
  Review,
} from './forge';
export { ForgeError, forgeErrorOf, unlessMissing } from './forge-error';
export { connectForge, forgeRepositoryOf, FORGES, forgesOf, parseIssueUrl, type ByForge } from './forges';
export { hasAndonMarker, MAX_BODY_CHARACTERS, openIssueOnce, upsertComment } from './own-comments';
export { isSigned, type Delivery } from './signature';
