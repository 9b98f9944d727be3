import { homeOf } from '@andon/home';
import { ArtifactStore } from '@andon/store';
import { Workspaces } from '@andon/workspace';
import type { Feature } from '../feature';
import { OPTIONS, type ApiOptions } from '../options';
import { LibraryEditor } from './editor';
import { Libraries } from './libraries';
import { LibraryLog } from './library-log';
import { LibraryController } from './library.controller';
import { RepositoryTraits } from './repository-traits';
import { Staffing } from './staffing';

export const libraryFeature: Feature = {
  controllers: [LibraryController],
  providers: [
    {
      provide: Workspaces,
      inject: [OPTIONS, ArtifactStore],
      useFactory: ({ env }: ApiOptions, artifacts: ArtifactStore) =>
        new Workspaces({ cacheDir: homeOf(env).cache, artifacts }),
    },
    ...[Libraries, LibraryEditor, LibraryLog, RepositoryTraits, Staffing],
  ],
};
