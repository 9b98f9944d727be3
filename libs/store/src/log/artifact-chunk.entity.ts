import { Check, Column, Entity, PrimaryColumn } from 'typeorm';

/** A piece of content, which several artifacts may share. */
@Entity('artifact_chunks')
@Check('artifact_chunks_check', `hash = encode(sha256(content), 'hex')`)
export class ArtifactChunkEntity {
  @PrimaryColumn('text')
  hash!: string;

  @Column('bytea')
  content!: Buffer;
}
