import type { SandboxAdapter } from '../../sandbox';
import { BubblewrapSandbox } from './bubblewrap-sandbox';
import { check } from './check';

export const bubblewrap: SandboxAdapter = {
  name: 'bubblewrap',
  platforms: ['linux'],
  check,
  create: (options) => new BubblewrapSandbox(options),
};
