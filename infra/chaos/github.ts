import { pathToFileURL } from 'node:url';
import { bundleScript } from '../bundler/script.js';

/** What the chaos test uses of the tests' stand-in for GitHub. */
export interface GitHub {
  config: object;
  env: object;
  server: { faults: Map<string, ((serve: () => void) => 'lost')[]> };
  create(name: string, files: object): Promise<{ entry: object; hosted: Hosted }>;
  close(): Promise<void>;
}

interface Hosted {
  issues: { number: number; pull?: { branch: string } }[];
  headOf(branch: string): string | undefined;
}

/** Loaded by its path, since the code under tests/ is not written for the strict type check. */
export async function startGitHub(): Promise<GitHub> {
  const bundle = pathToFileURL(await bundleScript('tests/forge/github/index.ts'));
  return ((await import(bundle.href)) as { startGitHub(): Promise<GitHub> }).startGitHub();
}
