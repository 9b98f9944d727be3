import { homeOf } from '@andon/home';
import { BookmarkRepository, Database } from '@andon/store';
import type { Provider } from '@nestjs/common';
import { ConfigFile } from './config-file';
import { Idempotency } from './idempotency';
import { Inboxes } from './inboxes';
import { Libraries } from './libraries';
import { LibraryLog } from './library-log';
import { Recorder } from './recorder';
import { Runs } from './runs';

/** For a module that has `Bus`, `Database`, `ArtifactStore` and `Texts`. */
export const runRequestProviders = (env: NodeJS.ProcessEnv): Provider[] => [
  { provide: ConfigFile, useValue: new ConfigFile(homeOf(env)) },
  {
    provide: BookmarkRepository,
    inject: [Database],
    useFactory: (database: Database) => new BookmarkRepository(database),
  },
  ...[Idempotency, Inboxes, Libraries, LibraryLog, Recorder, Runs],
];
