import type { TokenView } from '@andon/protocol';
import { Column, Entity, PrimaryColumn, Unique, VirtualColumn } from 'typeorm';

export const ACTIVE_TOKEN = 'NOT revoked AND expires_at > now()';

/** Only a token's digest is kept, so that a copy of the database signs nobody in. */
@Entity('api_tokens')
@Unique('api_tokens_digest_key', ['digest'])
export class ApiTokenEntity {
  @PrimaryColumn('text')
  name!: string;

  @Column('text')
  digest!: string;

  @Column('text')
  role!: string;

  @Column('boolean', { default: false })
  revoked!: boolean;

  @Column('text', { name: 'created_by' })
  createdBy!: string;

  /** From the person who made the first token of the chain, up to but not including `createdBy`. */
  @Column('text', { name: 'earlier_creators', array: true, default: '{}' })
  earlierCreators!: string[];

  @Column('timestamptz', { name: 'created_at', default: () => 'now()' })
  createdAt!: Date;

  @Column('timestamptz', { name: 'expires_at' })
  expiresAt!: Date;

  @Column('timestamptz', { name: 'last_used_at', nullable: true })
  lastUsedAt!: Date | null;

  @VirtualColumn('text', {
    query: () => `CASE WHEN ${ACTIVE_TOKEN} THEN 'active' WHEN revoked THEN 'revoked' ELSE 'expired' END`,
  })
  state!: TokenView['state'];
}
