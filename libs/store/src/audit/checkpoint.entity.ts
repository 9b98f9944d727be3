import { Column, Entity, Index, PrimaryColumn } from 'typeorm';

/** A signed checkpoint of the log. A trigger refuses every change but an insert. */
@Entity('checkpoints')
@Index('checkpoints_epoch_last_position_idx', ['epoch', 'lastPosition'])
export class CheckpointEntity {
  @PrimaryColumn('integer')
  epoch!: number;

  @PrimaryColumn('bigint', { name: 'first_event' })
  firstEvent!: number;

  @Column('bigint', { name: 'last_position' })
  lastPosition!: number;

  @Column('text')
  envelope!: string;
}
