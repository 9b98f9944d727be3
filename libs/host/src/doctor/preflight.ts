import { type Home, Refusal } from '@andon/home';
import { isConditional, loadLibrary, resolveWorkflow } from '@andon/library';
import type { StartRequest } from '@andon/protocol';
import { parseProjectFile } from '@andon/settings';
import { mayHaveStoredCredentials } from './stored-credentials';
import { readConfig, valid } from '../settings';
import { executorCheck, gitUseOf, requireGit, sandboxCheck } from './checks';

/** Finds what the API would refuse, so that no stack is started only to say no. */
export async function preflight(
  home: Home,
  env: NodeJS.ProcessEnv,
  { projectFile, workflow }: Pick<StartRequest, 'projectFile' | 'workflow'>,
): Promise<void> {
  const config = await readConfig(home);
  const project = valid(parseProjectFile(projectFile ?? { name: 'andon.yaml', text: '' }));
  const library = valid(await loadLibrary(home));
  // Which agents a workflow gets can depend on the repository's languages, and those are for the API to find.
  const dependsOnRepository = library.layers.some((layer) => layer.origin !== 'built-in' && isConditional(layer));
  if (!dependsOnRepository) valid(resolveWorkflow(library, workflow ?? project.workflow));

  const [executor, sandbox] = await Promise.all([
    executorCheck(config, env),
    sandboxCheck(),
    requireGit(gitUseOf(config)),
  ]);
  if (!executor.ok && !mayHaveStoredCredentials(home, env)) throw new Refusal('executor_unavailable', executor.detail);
  if (!sandbox.ok) throw new Refusal('sandbox_unavailable', sandbox.detail);
}
