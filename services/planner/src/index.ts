import type { RunningService, ServiceOptions } from '@andon/bus';
import { startStepService } from '@andon/step';
import { PlannerStep } from './planner.step';

export const start = (options: ServiceOptions): Promise<RunningService> =>
  startStepService('planner', PlannerStep, options);
