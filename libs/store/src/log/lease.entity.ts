import { Column, Entity, PrimaryColumn } from 'typeorm';

/** A worker's hold on one of a run's open steps, which its heartbeats renew. */
@Entity('leases')
export class LeaseEntity {
  @PrimaryColumn('text', { name: 'run_id' })
  runId!: string;

  @PrimaryColumn('integer')
  token!: number;

  @Column('timestamptz', { name: 'expires_at' })
  expiresAt!: Date;

  @Column('text', { nullable: true })
  progress!: string | null;

  @Column('text', { nullable: true })
  worker!: string | null;
}
