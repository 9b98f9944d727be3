import type { RunningService, ServiceOptions } from '@andon/bus';
import { runRequestProviders } from '@andon/run-requests';
import { ScoreLog } from '@andon/scores';
import { provideRepositories, startService } from '@andon/service';
import { ScoreRepository } from '@andon/store';
import { Grader } from './grader';
import { GradesController } from './grades.controller';
import { Sampler } from './sampler';

export const start = (options: ServiceOptions): Promise<RunningService> =>
  startService('scorer', options, {
    controllers: [GradesController],
    providers: [
      ...runRequestProviders(options.env),
      ...provideRepositories(ScoreRepository),
      Grader,
      Sampler,
      ScoreLog,
    ],
  });
