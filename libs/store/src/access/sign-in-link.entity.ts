import { Column, Entity } from 'typeorm';
import { Grant } from './grant';

/** Starts one session. */
@Entity('sign_in_links')
export class SignInLinkEntity extends Grant {
  /** The console's page that the link lands on. */
  @Column('text')
  next!: string;
}
