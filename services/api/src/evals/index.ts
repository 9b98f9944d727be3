import type { Feature } from '../feature';

export const evalsFeature: Feature = {};
