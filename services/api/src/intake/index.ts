import type { Feature } from '../feature';

export const intakeFeature: Feature = {};
