import { Injectable } from '@nestjs/common';
import { Raw, type EntityManager, type FindOperator } from 'typeorm';
import { Database, managerOf } from './database';

/** A time by the database's clock, which all replicas share. */
export const inMs = (ms: number) => (): string => `now() + ${Math.round(ms)} * interval '1 ms'`;

/** Unlike `Like`, it gives no character of the prefix a meaning. */
export const startsWith = (prefix: string): FindOperator<string> =>
  Raw((column) => `starts_with(${column}, :prefix)`, { prefix }) as FindOperator<string>;

/** Queries on a pool, or within the transaction that `exclusively` gives. A module lists a subclass as its provider. */
@Injectable()
export abstract class Repository {
  protected readonly manager: EntityManager;

  constructor(protected readonly database: Database) {
    this.manager = managerOf(database);
  }
}
