import { homeOf } from '@andon/home';
import { ArtifactStore } from '@andon/store';
import { Workspaces } from '@andon/workspace';
import type { Feature } from '../feature';
import { OPTIONS, type ApiOptions } from '../options';
import { LibraryEditor } from './editor';
import { LibraryController } from './library.controller';
import { RepositoryTraits } from '../intake/repository-traits';
import { Staffing } from '../intake/staffing';

export const libraryFeature: Feature = {
  controllers: [LibraryController],
  providers: [
    {
      provide: Workspaces,
      inject: [OPTIONS, ArtifactStore],
      useFactory: ({ env }: ApiOptions, artifacts: ArtifactStore) =>
        new Workspaces({ cacheDir: homeOf(env).cache, artifacts }),
    },
    ...[LibraryEditor, RepositoryTraits, Staffing],
  ],
};
