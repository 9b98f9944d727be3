import type { RunningService, ServiceOptions } from '@andon/bus';
import { ScoreLog } from '@andon/scores';
import { startService } from '@andon/service';
import { ScoreRepository } from '@andon/store';
import { Grader } from './grader';
import { GradesController } from './grades.controller';
import { Sampler } from './sampler';

export const start = (options: ServiceOptions): Promise<RunningService> =>
  startService('scorer', options, {
    controllers: [GradesController],
    providers: [Grader, Sampler, ScoreLog, ScoreRepository],
  });
