import type { SandboxSettings } from '@andon/settings';
import { temporaryFolder } from '@andon/testing';
import type { Command, RunOptions } from '../src';
import type { SandboxAdapter } from '../src/sandbox';

/** A sandbox whose workspace and /tmp last from one command to the next, as in a step. */
export function stepIn(adapter: SandboxAdapter, settings: SandboxSettings = {}, hostEnv: NodeJS.ProcessEnv = {}) {
  const [workspace, temporary] = [temporaryFolder(), temporaryFolder()];
  const sandbox = adapter.create({
    hostEnv: { PATH: process.env.PATH, HOME: temporaryFolder(), ...hostEnv },
    settings,
  });
  const mounts = [
    { kind: 'write', from: workspace, at: '/workspace' },
    { kind: 'write', from: temporary, at: '/tmp' },
  ] as const;
  const run = (script: string, options: Partial<RunOptions> = {}, command: Partial<Command> = {}) =>
    sandbox.run({ argv: ['sh', '-c', script], timeoutMs: 60_000, ...command }, { mounts, ...options });
  return { sandbox, workspace, run };
}
