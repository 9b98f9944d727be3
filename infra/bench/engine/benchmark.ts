import type { Scratch } from '../../fleet/harness';

export type Benchmark = (
  scratch: Scratch,
  options: { quick: boolean; engines: number; nodeArgs: string[] },
) => Promise<{ figures: object; holds: boolean; text: string }>;
