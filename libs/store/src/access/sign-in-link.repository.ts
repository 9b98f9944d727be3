import { inMs, Repository } from '../repository';
import { EXPIRED, grantsWhere, type GrantFilter } from './grant';
import { SignInLinkEntity } from './sign-in-link.entity';

export class SignInLinkRepository extends Repository {
  private readonly links = this.manager.getRepository(SignInLinkEntity);

  async add(link: Omit<SignInLinkEntity, 'expiresAt'>, lifeMs: number): Promise<void> {
    await this.links.delete(EXPIRED);
    await this.links.insert({ ...link, expiresAt: inMs(lifeMs) });
  }

  /** One statement, so that of two browsers at two replicas only one gets it. */
  async spend(digest: string): Promise<SignInLinkEntity | undefined> {
    const deletion = this.links.createQueryBuilder().delete().where({ digest }).andWhere('expires_at > now()');
    const result = await deletion
      .returning('digest, actor, name, role, grantor, next, expires_at AS "expiresAt"')
      .execute();
    return (result.raw as SignInLinkEntity[])[0];
  }

  async deleteAll(filter: GrantFilter): Promise<void> {
    await this.links.delete(grantsWhere(filter));
  }
}
