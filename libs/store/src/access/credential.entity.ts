import { Column, Entity, PrimaryColumn } from 'typeorm';

/** Encrypted with a key that is not in the database. */
@Entity('credentials')
export class CredentialEntity {
  @PrimaryColumn('text')
  name!: string;

  @Column('bytea')
  sealed!: Buffer;

  @Column('text', { name: 'updated_by' })
  updatedBy!: string;

  @Column('timestamptz', { name: 'updated_at', default: () => 'now()' })
  updatedAt!: Date;
}
