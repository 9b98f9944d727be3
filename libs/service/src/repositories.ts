import { Database } from '@andon/store';
import type { Provider } from '@nestjs/common';

/** The store's repositories are plain classes, which Nest cannot construct unaided. */
export const provideRepositories = (...types: (new (database: Database) => object)[]): Provider[] =>
  types.map((type) => ({ provide: type, inject: [Database], useFactory: (database: Database) => new type(database) }));
