import type { Feature } from '../feature';
import { StoredCredentials } from './stored-credentials';

export const accessFeature: Feature = { providers: [StoredCredentials] };
