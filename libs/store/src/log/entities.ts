import { ArtifactChunkEntity } from './artifact-chunk.entity';
import { ArtifactEntity } from './artifact.entity';
import { DailySpendEntity } from './daily-spend.entity';
import { EventEntity } from './event.entity';
import { LeaseEntity } from './lease.entity';
import { RelayEntity } from './relay.entity';
import { RunEntity } from './run.entity';
import { StepRoleEntity } from './step-role.entity';
import { WorkerEntity } from './worker.entity';

export const LOG_ENTITIES = [
  ArtifactChunkEntity,
  ArtifactEntity,
  DailySpendEntity,
  EventEntity,
  LeaseEntity,
  RelayEntity,
  RunEntity,
  StepRoleEntity,
  WorkerEntity,
];
