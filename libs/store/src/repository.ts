import type { EntityManager } from 'typeorm';
import { managerOf, type Database } from './database';

/** Queries on a pool, or within the transaction that `exclusively` gives. */
export abstract class Repository {
  protected readonly manager: EntityManager;

  constructor(protected readonly database: Database) {
    this.manager = managerOf(database);
  }
}
