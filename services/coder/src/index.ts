import type { RunningService, ServiceOptions } from '@andon/bus';
import { startStepService } from '@andon/step';
import { CoderStep } from './coder.step';
import { HandIn } from './hand-in';

export const start = (options: ServiceOptions): Promise<RunningService> =>
  startStepService('coder', CoderStep, options, [HandIn]);
