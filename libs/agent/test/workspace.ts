import { openRepository } from '@andon/git';
import { createRepository, memoryArtifacts, temporaryFolder } from '@andon/testing';
import { toolNameSchema } from '@andon/workflow';
import { Workspaces } from '@andon/workspace';
import { createToolbox } from '../src/toolbox/toolbox';

const signal = new AbortController().signal;

/** A real workspace that hides nothing by itself, so that the toolbox's own checks are what gets tested. */
export async function openWorkspace(files) {
  const [cacheDir, artifacts] = [temporaryFolder(), memoryArtifacts()];
  const repository = await openRepository({ location: createRepository(files), cacheDir });
  const source = await repository.store([], artifacts);
  const environment = { source, setup: [], env: {}, sandbox: { mounts: [], env: [] }, timeoutMs: 60_000 };
  return new Workspaces({ cacheDir, artifacts }).open({ environment, hide: () => false, signal });
}

export const toolboxOn = (workspace, options = {}) =>
  createToolbox({
    workspace,
    tools: toolNameSchema.options,
    refuseWrite: () => undefined,
    hidden: () => false,
    signal,
    ...options,
  });

/** Runs a command past the toolbox, to arrange or inspect files. */
export async function sh(workspace, script) {
  const { exitCode, stdout, stderr } = await workspace.exec({ argv: ['sh', '-ec', script], timeoutMs: 60_000 });
  if (exitCode !== 0) throw new Error(`${script} failed: ${stderr}`);
  return stdout;
}
