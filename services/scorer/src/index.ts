import type { RunningService, ServiceOptions } from '@andon/bus';
import { startService } from '@andon/service';

export const start = (options: ServiceOptions): Promise<RunningService> => startService('scorer', options, {});
