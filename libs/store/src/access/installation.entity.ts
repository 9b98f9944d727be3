import { Check, Column, Entity, PrimaryColumn } from 'typeorm';

/** What all replicas share, made once with the database. */
@Entity('installation')
@Check('installation_only_row_check', 'only_row')
export class InstallationEntity {
  @PrimaryColumn('boolean', { name: 'only_row', default: true })
  onlyRow!: boolean;

  @Column('text')
  id!: string;

  /** Not encrypted: whoever can read it can already read the screenshots that it gives out. */
  @Column('text', { name: 'evidence_key' })
  evidenceKey!: string;
}
