import { homeOf } from '@andon/home';
import { ArtifactStore } from '@andon/store';
import { Workspaces } from '@andon/workspace';
import { Module } from '@nestjs/common';
import { AccessModule } from '../access/access.module';
import { RepositoryTraits } from '../intake/repository-traits';
import { Staffing } from '../intake/staffing';
import { OPTIONS, type ApiOptions } from '../options';
import { LibraryEditor } from './editor';
import { LibraryController } from './library.controller';

@Module({
  imports: [AccessModule],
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
  exports: [Staffing, Workspaces],
})
export class LibraryModule {}
