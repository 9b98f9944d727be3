import { In } from 'typeorm';
import { Repository } from '../repository';
import { CredentialEntity } from './credential.entity';

export class CredentialRepository extends Repository {
  private readonly credentials = this.manager.getRepository(CredentialEntity);

  find(names: string[]): Promise<CredentialEntity[]> {
    return this.credentials.findBy({ name: In(names) });
  }

  async save(name: string, sealed: Buffer, updatedBy: string): Promise<void> {
    await this.credentials.upsert({ name, sealed, updatedBy, updatedAt: () => 'now()' }, ['name']);
  }

  /** Whether there was one. */
  async delete(name: string): Promise<boolean> {
    return Boolean((await this.credentials.delete({ name })).affected);
  }
}
