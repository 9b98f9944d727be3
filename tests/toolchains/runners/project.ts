import { type Files, outputOf, workspaceFixture } from '@andon/testing';
import { type CheckOptions, runCheck, type Workspace } from '@andon/workspace';
import { dirname } from 'node:path';
import { condaProgram } from '../conda-program';

/** One workspace for a spec's tests, since a compiler's first run is slow. `programs` are versions by name. */
export function openProject(files: Files, setup: string[] = [], programs: Record<string, string> = {}) {
  let workspace: Workspace;
  beforeAll(async () => {
    const hostEnv = { ...process.env };
    for (const [name, version] of Object.entries(programs))
      hostEnv.PATH += `:${dirname(await condaProgram(name, version))}`;
    workspace = await (await workspaceFixture(files, { setup, hostEnv })).open();
  }, 600_000);
  afterAll(() => workspace.close());

  async function check(command: string, options: Partial<CheckOptions> = {}) {
    const { report, exitCode, stdout, stderr } = await runCheck(workspace, command, { timeoutMs: 280_000, ...options });
    const { tests = [], broken = [], isPartial } = report ?? {};
    const listed = tests.map(({ status, id }) => `${status} ${id}`).sort();
    const named = (part: string) => tests.filter(({ name }) => name.includes(part));
    return { exitCode, output: stdout + stderr, listed, named, broken, isPartial };
  }
  return { check, shell: (script: string) => outputOf(workspace, script) };
}
