import type { Feature } from '../feature';
import { Presence } from './presence';

export const fleetFeature: Feature = { providers: [Presence] };
