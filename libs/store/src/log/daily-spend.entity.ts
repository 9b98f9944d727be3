import { Column, Entity, PrimaryColumn } from 'typeorm';
import { SHAPE } from './read-model-tables';

/** A read model: what all runs cost on one UTC day. */
@Entity('daily_spend', { comment: SHAPE })
export class DailySpendEntity {
  @PrimaryColumn('date')
  day!: string;

  @Column('bigint', { name: 'cost_micro_usd' })
  costMicroUsd!: number;
}
