export { checkDatabase, Database, withDatabase } from './database';
export { ArtifactStore, MissingArtifactError, PurgedArtifactError } from './log/artifact-store';
export { TamperRepository } from './log/tamper.repository';
export {
  byStream,
  foldOnto,
  foldStream,
  isRunStream,
  seal,
  viewOf,
  type EventRow,
  type Folded,
  type NewEvent,
  type SealedEvent,
  type Tip,
} from './log/chain';
export { EventRepository } from './log/event.repository';
export { FleetRepository } from './log/fleet.repository';
export { LeaseRepository, parseProgress, type StepDeadlines } from './log/lease.repository';
export {
  PostgresLogStore,
  RejectedChangesError,
  type Changes,
  type Head,
  type LogAccess,
  type LogStore,
  type Overview,
} from './log/log-store';
export { ensureReadModels, rebuild, type Unreadable } from './log/read-models';
export { RelayRepository } from './log/relay.repository';
export { rowOf, spendOf, type OpenStepRow, type RunRow, type SpendByDay } from './log/run-row';
export { Texts } from './log/texts';
export { sharesSessions } from './pooler';
export { isDatabaseFull, retryOutages } from './retry';
export { artifactRoleUrl, checkStepRole, isStepRole, StepRoleError } from './step-role';
export { BookmarkRepository } from './intake/bookmark.repository';
export { CheckpointRepository } from './audit/checkpoint.repository';
export { EventSearchRepository } from './audit/event-search.repository';
export { PurgeRepository } from './audit/purge.repository';
export { issueSqlReader } from './audit/sql-reader';
export { ScoreRepository } from './scores/score.repository';
export type { ApiTokenEntity } from './access/api-token.entity';
export { ApiTokenRepository, type TokenFilter } from './access/api-token.repository';
export { CredentialRepository } from './access/credential.repository';
export type { GrantFilter, Identity } from './access/grant';
export { InstallationEntity } from './access/installation.entity';
export { InstallationRepository } from './access/installation.repository';
export { SessionRepository, type EndedSession, type RoleCheck, type SessionSummary } from './access/session.repository';
export { SignInLinkRepository } from './access/sign-in-link.repository';
export { EventFeedRepository, type FeedPage } from './views/event-feed.repository';
export { FlowRepository } from './views/flow.repository';
export { RunListRepository } from './views/run-list.repository';
export { StatsRepository } from './intake/stats.repository';
export { TASK_LEASE_MS, TaskRepository, type LeasedTask, type Task } from './intake/task.repository';
export { TicketRunRepository, type TicketRun } from './intake/ticket-run.repository';
