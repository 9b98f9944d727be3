import type { Feature } from '../feature';

export const fleetFeature: Feature = {};
