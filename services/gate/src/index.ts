import type { RunningService, ServiceOptions } from '@andon/bus';
import { startStepService } from '@andon/step';
import { GateStep } from './gate.step';

export const start = (options: ServiceOptions): Promise<RunningService> => startStepService('gate', GateStep, options);
