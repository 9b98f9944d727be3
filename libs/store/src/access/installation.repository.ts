import { Repository } from '../repository';
import { InstallationEntity } from './installation.entity';

export class InstallationRepository extends Repository {
  async read(): Promise<InstallationEntity> {
    const [row] = await this.manager.find(InstallationEntity);
    if (!row) throw new Error('The table `installation` has lost its row. Restore a backup.');
    return row;
  }
}
