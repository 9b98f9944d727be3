import { Column, Entity, PrimaryColumn } from 'typeorm';

/** Content by its SHA-256. The row outlives a purge, to keep the content out. */
@Entity('artifacts')
export class ArtifactEntity {
  @PrimaryColumn('text')
  hash!: string;

  @Column('bigint')
  size!: number;

  @Column('text', { array: true })
  chunks!: string[];

  @Column('timestamptz', { name: 'created_at', default: () => 'now()' })
  createdAt!: Date;

  @Column('timestamptz', { name: 'purged_at', nullable: true })
  purgedAt!: Date | null;
}
