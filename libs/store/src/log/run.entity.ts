import { Column, Entity, Index, PrimaryColumn } from 'typeorm';
import { SHAPE } from './read-model-tables';
import type { OpenStepRow } from './run-row';

/** A read model, dropped and folded from the log again whenever its shape changes. */
@Entity('runs', { comment: SHAPE })
@Index('runs_created_at_idx', ['createdAt'])
@Index('runs_repository_key_created_at_idx', ['repositoryKey', 'createdAt'])
@Index('runs_id_idx', ['id'], { where: 'active' })
@Index('runs_status_created_at_idx', ['status', 'createdAt'])
@Index('runs_ticket_key_idx', ['ticketKey'], { where: 'ticket_key IS NOT NULL' })
@Index('runs_pull_repository_pull_number_idx', ['pullRepository', 'pullNumber'], { where: 'pull_number IS NOT NULL' })
@Index('runs_id_idx1', ['id'], { where: 'notice_due OR fault_due IS NOT NULL' })
export class RunEntity {
  @PrimaryColumn('text')
  id!: string;

  @Column('text', { nullable: true })
  project!: string | null;

  @Column('text')
  status!: string;

  @Column('boolean')
  active!: boolean;

  @Column('text', { name: 'reason_code', nullable: true })
  reasonCode!: string | null;

  @Column('text')
  ticket!: string;

  @Column('text')
  repository!: string;

  @Column('text', { name: 'repository_key' })
  repositoryKey!: string;

  @Column('text', { name: 'base_commit' })
  baseCommit!: string;

  @Column('text', { array: true })
  bundles!: string[];

  @Column('bigint', { name: 'cost_micro_usd' })
  costMicroUsd!: number;

  @Column('timestamptz', { name: 'created_at' })
  createdAt!: Date;

  @Column('timestamptz', { name: 'updated_at' })
  updatedAt!: Date;

  @Column('integer')
  seq!: number;

  @Column('text')
  executor!: string;

  @Column('timestamptz', { name: 'paused_until', nullable: true })
  pausedUntil!: Date | null;

  @Column('jsonb', { name: 'open_steps' })
  openSteps!: OpenStepRow[];

  @Column('double precision', { name: 'patience_ms', nullable: true })
  unreachableMs!: number | null;

  @Column('text', { nullable: true })
  ref!: string | null;

  @Column('text', { nullable: true })
  node!: string | null;

  @Column('boolean')
  evaluation!: boolean;

  @Column('text', { name: 'ticket_key', nullable: true })
  ticketKey!: string | null;

  @Column('boolean')
  delivers!: boolean;

  @Column('text', { name: 'reviewed_commit', nullable: true })
  reviewedCommit!: string | null;

  @Column('text', { name: 'repair_of', nullable: true })
  repairOf!: string | null;

  @Column('text', { name: 'pull_repository', nullable: true })
  pullRepository!: string | null;

  @Column('integer', { name: 'pull_number', nullable: true })
  pullNumber!: number | null;

  @Column('timestamptz', { name: 'pull_opened_at', nullable: true })
  pullOpenedAt!: Date | null;

  @Column('text', { name: 'pull_ending', nullable: true })
  pullEnding!: string | null;

  @Column('timestamptz', { name: 'pull_ended_at', nullable: true })
  pullEndedAt!: Date | null;

  @Column('boolean', { name: 'pull_approved' })
  pullApproved!: boolean;

  @Column('boolean', { name: 'pull_changes_requested' })
  pullChangesRequested!: boolean;

  @Column('boolean', { name: 'notice_due' })
  noticeDue!: boolean;

  @Column('text', { name: 'fault_due', nullable: true })
  faultDue!: string | null;
}
