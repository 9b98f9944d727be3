import { Column, PrimaryColumn, Raw, type FindOptionsWhere } from 'typeorm';

export interface Identity {
  /** As events name them. */
  actor: string;
  name: string;
  /** As stored. Only the three known roles pass the API's guard. */
  role: string;
  /** The digest of what let them in: a token, or the provider's settings. A session ends with it. */
  grantor: string;
}

/** What sessions and sign-in links share: the digest of a secret that stands for an identity until it expires. */
export abstract class Grant implements Identity {
  @PrimaryColumn('text')
  digest!: string;

  @Column('text')
  actor!: string;

  @Column('text')
  name!: string;

  @Column('text')
  role!: string;

  @Column('text')
  grantor!: string;

  @Column('timestamptz', { name: 'expires_at' })
  expiresAt!: Date;
}

/** `grantedByNoneOf` leaves out what came from an API token, which ends with that token. */
export type GrantFilter = { actor: string } | { grantedByNoneOf: string[] };

export const FROM_TOKEN = "starts_with(actor, 'token:')";

export const grantsWhere = (filter: GrantFilter): FindOptionsWhere<Grant> =>
  'actor' in filter
    ? { actor: Raw(() => 'lower(actor) = lower(:actor)', filter) }
    : { grantor: Raw(() => `NOT ${FROM_TOKEN} AND grantor <> ALL (:grantedByNoneOf)`, filter) };

/** By the database's clock, so that replicas agree. */
export const EXPIRED = { expiresAt: Raw(() => 'expires_at < now()') };
