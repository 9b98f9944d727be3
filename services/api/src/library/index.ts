import type { Feature } from '../feature';

export const libraryFeature: Feature = {};
