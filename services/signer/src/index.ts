import type { RunningService, ServiceOptions } from '@andon/bus';
import { startService } from '@andon/service';
import { CheckpointRepository } from '@andon/store';
import { Attestations } from './attestations';
import { LastCheckpointStore } from './last-checkpoint-store';
import { Signer } from './signer';
import { SignerController } from './signer.controller';
import { loadSigningKey, SIGNING_KEY } from './signing-key';
import { SigningSchedule } from './signing-schedule';

export const start = async (options: ServiceOptions): Promise<RunningService> =>
  startService('signer', options, {
    controllers: [SignerController],
    providers: [
      { provide: SIGNING_KEY, useValue: await loadSigningKey(options.env) },
      ...[Attestations, CheckpointRepository, LastCheckpointStore, Signer, SigningSchedule],
    ],
  });
