import { Column, Entity, PrimaryColumn } from 'typeorm';

/** Keeps two replicas from paying for the same grade. */
@Entity('score_claims')
export class ScoreClaimEntity {
  @PrimaryColumn('text')
  subject!: string;

  @Column('boolean', { default: false })
  graded!: boolean;

  @Column('timestamptz', { name: 'held_until' })
  heldUntil!: Date;
}
