import type { Feature } from '../feature';

export const evidenceFeature: Feature = {};
