import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { Database, managerOf } from './database';

/** A time by the database's clock, which all replicas share. */
export const inMs = (ms: number) => (): string => `now() + ${Math.round(ms)} * interval '1 ms'`;

/** Queries on a pool, or within the transaction that `exclusively` gives. A module lists a subclass as its provider. */
@Injectable()
export abstract class Repository {
  protected readonly manager: EntityManager;

  constructor(protected readonly database: Database) {
    this.manager = managerOf(database);
  }
}
