import { Check, Column, Entity, Index, PrimaryColumn, Unique } from 'typeorm';

/** The log. A trigger refuses every change but an insert. */
@Entity('events')
@Unique('events_position_key', ['position'])
@Check('events_seq_check', 'seq > 0')
@Check('events_check', `hash = encode(sha256(convert_to(body, 'UTF8')), 'hex')`)
@Index('events_by_ready_commit', { synchronize: false })
export class EventEntity {
  @Column({ type: 'bigint', generated: 'identity', generatedIdentity: 'ALWAYS' })
  position!: number;

  @PrimaryColumn('text')
  stream!: string;

  @PrimaryColumn('integer')
  seq!: number;

  @Column('text')
  type!: string;

  @Column('timestamptz')
  at!: Date;

  @Column('text')
  actor!: string;

  /** The whole event as canonical JSON: the bytes that are hashed. */
  @Column('text')
  body!: string;

  @Column('text')
  hash!: string;
}
