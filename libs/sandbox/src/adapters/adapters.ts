import type { CheckOptions, Sandbox, SandboxAdapter, SandboxCheck, SandboxOptions } from '../sandbox';
import { bubblewrap } from './bubblewrap/adapter';

export const SANDBOX_ADAPTERS: readonly [SandboxAdapter, ...SandboxAdapter[]] = [bubblewrap];

/** Where none fits, the first says what to do. */
const adapterFor = (platform = process.platform): SandboxAdapter =>
  SANDBOX_ADAPTERS.find(({ platforms }) => platforms.includes(platform)) ?? SANDBOX_ADAPTERS[0];

export const createSandbox = (options: SandboxOptions): Sandbox => adapterFor().create(options);

export const checkSandbox = (options: CheckOptions = {}): Promise<SandboxCheck> =>
  adapterFor(options.platform).check(options);
