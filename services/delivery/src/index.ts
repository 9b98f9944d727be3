import type { RunningService, ServiceOptions } from '@andon/bus';
import { startStepService } from '@andon/step';
import { DeliveryStep } from './delivery.step';
import { Description } from './description';
import { EvidenceComment } from './evidence/evidence-comment';
import { NoticesController } from './notices.controller';
import { PullRequests } from './pull-requests';
import { DeliveryAttempt } from './delivery-attempt';

const PROVIDERS = [DeliveryAttempt, Description, EvidenceComment, PullRequests];

export const start = (options: ServiceOptions): Promise<RunningService> =>
  startStepService('delivery', DeliveryStep, options, PROVIDERS, [NoticesController]);
