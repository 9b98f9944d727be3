import type { RunningService, ServiceOptions } from '@andon/bus';
import { startStepService } from '@andon/step';
import { TriageStep } from './triage.step';

export const start = (options: ServiceOptions): Promise<RunningService> =>
  startStepService('triage', TriageStep, options);
