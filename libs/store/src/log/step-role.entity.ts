import { Check, Column, Entity, PrimaryColumn } from 'typeorm';

/** The password of the step services' role, unless the operator names one. */
@Entity('step_role')
@Check('step_role_only_row_check', 'only_row')
export class StepRoleEntity {
  @PrimaryColumn('boolean', { name: 'only_row', default: true })
  onlyRow!: boolean;

  @Column('text')
  password!: string;
}
