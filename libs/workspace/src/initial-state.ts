import { WorkingCopy, type WorkingCopyRequest } from './working-copy';
import { ChangeBreaksSetupError, SetupFailedError, type SetupResult } from './workspace';
import { dependencyTreeOf } from './dependencies/dependency-tree';
import { installDependencies } from './dependencies/install-dependencies';
import { checkLocks } from './dependencies/relock';
import { rebuild } from './setup/rebuild';
import { createState, failureOf, type WorkspaceState } from './state';

const WHAT_NETWORK_SEES =
  'With network, setup sees the base and the dependencies that the change declares. It sees the rest of the change ' +
  "without network, so it cannot download anything for a change's scripts, plugins or package manager settings.";

/** The state that a workspace opens with. The request's `prepared` is the base's. */
export async function initialState(request: WorkingCopyRequest): Promise<WorkspaceState> {
  const { context, head, hide, signal } = request;
  if (head === context.base) return createState(request);
  const dependencies = await dependencyTreeOf(context.base, head);
  const unlocked = hide ? undefined : await checkLocks(request, dependencies);
  if (unlocked)
    throw changeBreaksSetup(unlocked, "The change's lockfiles could not be brought in line with its manifests.");

  const state = await createState({
    ...request,
    prepared: await installDependencies(context, request.prepared, dependencies, signal),
  });
  const result = failureOf(state);
  if (!state.failure || !result) return state;
  await state.remove();
  // An agent has to be able to fix the change, and the base's packages serve it better than none.
  if (hide) return createState(request);
  if (!state.prepared?.commands.some(({ exitCode }) => exitCode !== 0))
    await requireOfflineRebuild(request, state.failure.from);
  const command = result.commands.at(-1)?.command;
  throw changeBreaksSetup(
    result,
    `The setup command \`${command}\` passes on the base and fails on the change. ${WHAT_NETWORK_SEES}`,
  );
}

/** The base shows whether the change is at fault, or the lack of network. Throws in the second case. */
async function requireOfflineRebuild(request: WorkingCopyRequest, from: number): Promise<void> {
  const { context, prepared: record, signal } = request;
  if (!record) return;
  const bounds = { deadlineMs: performance.now() + context.environment.timeoutMs, signal };
  const tree = await context.base.tree();
  const control = await WorkingCopy.create({ ...request, head: context.base });
  const rebuilt = await rebuild(control, { record, from, tree }, bounds).finally(() => control.remove());
  if (rebuilt.ok) return;
  const remedy =
    record.traces[from]?.inputs === 'all'
      ? 'Andon could not see which files that is: take source from the tree and not from git, and keep ANDON_HOME on ' +
        'a file system that records access times, such as ext4 with relatime.'
      : 'In andon.yaml, put downloads in setup commands of their own, before those that build, or move the build to `verify`.';
  const message =
    `\`${record.commands[from]?.command}\` may read files that the change alters, so setup has to run again from ` +
    `there without network, and \`${rebuilt.commands.at(-1)?.command}\` cannot. ${remedy}`;
  throw new SetupFailedError(withNote(rebuilt, message), message);
}

function changeBreaksSetup(result: SetupResult, message: string): ChangeBreaksSetupError {
  return new ChangeBreaksSetupError(withNote(result, message), message);
}

/** The log then explains itself wherever it is shown. */
function withNote(result: SetupResult, note: string): SetupResult {
  const last = result.commands.slice(-1).map((command) => ({ ...command, output: `${command.output}\n${note}` }));
  return { ...result, commands: [...result.commands.slice(0, -1), ...last] };
}
