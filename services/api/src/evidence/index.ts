import type { Feature } from '../feature';
import { EvidenceController } from './evidence.controller';

export const evidenceFeature: Feature = { controllers: [EvidenceController] };
