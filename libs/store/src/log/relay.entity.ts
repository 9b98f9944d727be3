import { Check, Column, Entity, PrimaryColumn } from 'typeorm';

/** The position of the last event that was published to the bus. */
@Entity('relay')
@Check('relay_only_row_check', 'only_row')
export class RelayEntity {
  @PrimaryColumn('boolean', { name: 'only_row', default: true })
  onlyRow!: boolean;

  @Column('bigint')
  position!: number;
}
