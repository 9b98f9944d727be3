import type { ServiceLoaders } from '@andon/host';

export const WITHOUT_STEPS = ['engine', 'api', 'intake', 'scorer', 'signer'];

export const LOADERS: ServiceLoaders = {
  api: () => import('@andon/api'),
  engine: () => import('@andon/engine'),
  intake: () => import('@andon/intake'),
  scorer: () => import('@andon/scorer'),
  signer: () => import('@andon/signer'),
  triage: () => import('@andon/triage'),
  planner: () => import('@andon/planner'),
  coder: () => import('@andon/coder'),
  verifier: () => import('@andon/verifier'),
  reviewer: () => import('@andon/reviewer'),
  gate: () => import('@andon/gate'),
  delivery: () => import('@andon/delivery'),
};
