import { Column, Entity, PrimaryColumn } from 'typeorm';

/** A replica of a service, and when it was last heard from. */
@Entity('workers')
export class WorkerEntity {
  @PrimaryColumn('text')
  id!: string;

  @Column('text')
  service!: string;

  @Column('timestamptz', { name: 'seen_at' })
  seenAt!: Date;

  @Column('bigint', { nullable: true })
  beat!: number | null;
}
