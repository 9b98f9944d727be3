import { Module } from '@nestjs/common';
import { AccessModule } from '../access/access.module';
import { ArtifactsController } from './artifacts.controller';
import { EvidenceController } from './evidence.controller';

@Module({ imports: [AccessModule], controllers: [ArtifactsController, EvidenceController] })
export class ArtifactsModule {}
