import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { Database, managerOf } from './database';

/** Queries on a pool, or within the transaction that `exclusively` gives. A module lists a subclass as its provider. */
@Injectable()
export abstract class Repository {
  protected readonly manager: EntityManager;

  constructor(protected readonly database: Database) {
    this.manager = managerOf(database);
  }
}
