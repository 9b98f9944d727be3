import { Module } from '@nestjs/common';
import { OPTIONS, type ApiOptions } from '../options';
import { Attestations } from './attestations';
import { HistoryController } from './history.controller';
import { PurgesController } from './purges.controller';
import { QueryController } from './query.controller';
import { SignedLog } from './signed-log';
import { Signer } from './signer';
import { SignerMemory } from './signer-memory';
import { loadSigningKey, SIGNING_KEY } from './signing-key';
import { SigningSchedule } from './signing-schedule';
import { SigningController } from './signing.controller';

@Module({
  controllers: [HistoryController, PurgesController, QueryController, SigningController],
  providers: [
    { provide: SIGNING_KEY, useFactory: ({ env }: ApiOptions) => loadSigningKey(env), inject: [OPTIONS] },
    Attestations,
    SignedLog,
    Signer,
    SignerMemory,
    SigningSchedule,
  ],
})
export class AuditModule {}
