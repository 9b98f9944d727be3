import { homeOf } from '@andon/home';
import { type Scratch, type ScratchOptions, withScratch } from '@andon/host/scratch';
import { readConfig } from '@andon/host/settings';
import type { Commands, Source } from '@andon/run';
import type { ProjectFile } from '@andon/settings';
import { TestRunner } from './judging/hidden-tests';

/** Where a command runs hidden tests, out of the server's sight. */
export interface EvalSandbox extends Scratch {
  testRunner(source: Source, project: ProjectFile, setup: Commands['setup']): TestRunner;
}

export async function withSandbox<T>(
  options: Omit<ScratchOptions, 'home'>,
  work: (sandbox: EvalSandbox) => Promise<T>,
): Promise<T> {
  const home = homeOf(process.env);
  const { sandbox, limits } = await readConfig(home);
  const timeoutMs = Math.round(limits.stepMinutes * 60_000);
  return withScratch({ ...options, home }, (scratch) => {
    const testRunner: EvalSandbox['testRunner'] = (source, { env, services }, setup) =>
      new TestRunner(scratch.workspaces, { source, setup, env, services, sandbox, timeoutMs }, scratch.signal);
    return work({ ...scratch, testRunner });
  });
}
