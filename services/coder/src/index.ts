import type { RunningService, ServiceOptions } from '@andon/bus';
import { startStepService } from '@andon/step';
import { CoderStep } from './coder.step';
import { Committer } from './committer';

export const start = (options: ServiceOptions): Promise<RunningService> =>
  startStepService('coder', CoderStep, options, [Committer]);
