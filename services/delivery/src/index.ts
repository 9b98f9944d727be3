import type { RunningService, ServiceOptions } from '@andon/bus';
import { startStepService } from '@andon/step';
import { DeliveryStep } from './delivery.step';

export const start = (options: ServiceOptions): Promise<RunningService> =>
  startStepService('delivery', DeliveryStep, options);
