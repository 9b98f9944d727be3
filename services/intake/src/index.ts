import type { RunningService, ServiceOptions } from '@andon/bus';
import { Commits } from '@andon/git';
import { homeOf } from '@andon/home';
import { startService } from '@andon/service';
import { ArtifactStore } from '@andon/store';
import { CallsController } from './calls.controller';
import { Notices } from './notices';
import { PullRequests } from './pull-requests/pull-requests';
import { Repairs } from './pull-requests/repairs';
import { AgentSelector } from './runs/agent-selector';
import { Clones } from './runs/clones';
import { RepositoryTraits } from './runs/repository-traits';
import { Retries } from './runs/retries';
import { RunStarter } from './runs/run-starter';
import { SettingsResolver } from './runs/settings-resolver';
import { StartRequests } from './runs/start-requests';
import { SourceContext } from './source-context';
import { TaskWorker } from './task-worker';

export function start(options: ServiceOptions): Promise<RunningService> {
  const commitsIn = (artifacts: ArtifactStore): Commits =>
    new Commits({ cacheDir: homeOf(options.env).cache, artifacts });
  return startService('intake', options, {
    controllers: [CallsController],
    providers: [
      { provide: Commits, inject: [ArtifactStore], useFactory: commitsIn },
      ...[AgentSelector, Clones, RepositoryTraits, Retries, RunStarter, SettingsResolver, StartRequests],
      ...[Notices, PullRequests, Repairs, SourceContext, TaskWorker],
    ],
  });
}
