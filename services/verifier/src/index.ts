import type { RunningService, ServiceOptions } from '@andon/bus';
import { startStepService } from '@andon/step';
import { BaseChecks } from './base-checks';
import { Checks } from './checks';
import { Preparation } from './preparation';
import { VerifierStep } from './verifier.step';

export const start = (options: ServiceOptions): Promise<RunningService> =>
  startStepService('verifier', VerifierStep, options, [BaseChecks, Checks, Preparation]);
