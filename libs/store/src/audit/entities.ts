import { CheckpointEntity } from './checkpoint.entity';

export const AUDIT_ENTITIES = [CheckpointEntity];
