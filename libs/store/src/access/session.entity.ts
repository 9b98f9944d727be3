import { Column, Entity, Unique, VirtualColumn } from 'typeorm';
import { Grant } from './grant';

/** An ended session's row stays until the log has the event. */
@Entity('sessions')
@Unique('sessions_id_key', ['id'])
export class SessionEntity extends Grant {
  /** Not a secret: it signs nobody in. The default is spelt as TypeORM reads it back, without its cast. */
  @Column('text', { default: () => '"left"(md5((random())), 12)' })
  id!: string;

  @Column('timestamptz', { name: 'started_at', default: () => 'now()' })
  startedAt!: Date;

  /** Sealed. Null for a session from a link. */
  @Column('bytea', { name: 'provider_tokens', nullable: true })
  providerTokens!: Buffer | null;

  /** When the identity provider last confirmed the role. */
  @Column('timestamptz', { name: 'checked_at', default: () => 'now()' })
  checkedAt!: Date;

  @VirtualColumn('double precision', { query: () => 'extract(epoch FROM now() - checked_at)::float8 * 1000' })
  checkedAgoMs!: number;

  /** When it was last asked to. */
  @Column('timestamptz', { name: 'asked_at', default: () => 'now()' })
  askedAt!: Date;

  /** The provider answered, and has no way to tell the role without the person. */
  @Column('boolean', { default: false })
  uncheckable!: boolean;

  /** Keeps other replicas from doing the same work on the session, unless this one dies. */
  @Column('timestamptz', { name: 'busy_until', default: '-infinity', select: false })
  busyUntil!: Date;

  @Column('text', { name: 'ended_by', nullable: true })
  endedBy!: string | null;

  @Column('text', { name: 'end_reason', nullable: true })
  endReason!: string | null;
}
