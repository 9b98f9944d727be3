import type { RunningService, ServiceOptions } from '@andon/bus';
import { startStepService } from '@andon/step';
import { ProductLauncher } from './product-launcher';
import { ProductReview } from './product-review';
import { ReviewerStep } from './reviewer.step';

export const start = (options: ServiceOptions): Promise<RunningService> =>
  startStepService('reviewer', ReviewerStep, options, [ProductLauncher, ProductReview]);
