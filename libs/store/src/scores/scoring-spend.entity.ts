import { Column, Entity, PrimaryColumn } from 'typeorm';

/** What grades have cost or reserved on one UTC day. */
@Entity('scoring_spend')
export class ScoringSpendEntity {
  @PrimaryColumn('date')
  day!: string;

  @Column('bigint', { name: 'cost_micro_usd' })
  costMicroUsd!: number;
}
