import type { Feature } from '../feature';
import { Libraries } from './libraries';

export const libraryFeature: Feature = { providers: [Libraries] };
