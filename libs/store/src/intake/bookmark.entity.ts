import { Column, Entity, PrimaryColumn } from 'typeorm';

/** What intake has dealt with, or how far it has read. */
@Entity('intake_marks')
export class BookmarkEntity {
  @PrimaryColumn('text')
  key!: string;

  @Column('text')
  value!: string;
}
