import { Column, Entity, PrimaryColumn } from 'typeorm';

@Entity('intake_tasks')
export class TaskEntity {
  @PrimaryColumn('text')
  key!: string;

  /** As JSON. */
  @Column('text')
  task!: string;

  @Column('integer', { default: 1 })
  asked!: number;

  @Column('timestamptz', { name: 'due_at', default: () => 'now()' })
  dueAt!: Date;

  @Column('timestamptz', { name: 'held_until', default: '-infinity' })
  heldUntil!: Date;

  @Column('integer', { default: 0 })
  failures!: number;

  @Column('text', { nullable: true })
  problem!: string | null;
}
