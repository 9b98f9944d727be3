import { Bench, type BenchRequest } from './bench';
import { ChangeBreaksSetupError, SetupFailedError, type SetupResult } from './contract';
import { dependencyTreeOf } from './dependencies/dependency-tree';
import { installDependencies } from './dependencies/install-dependencies';
import { checkLocks } from './dependencies/relock';
import { rebuild } from './setup/rebuild';
import { createStage, failureOf, type Stage } from './stage';

const WHAT_NETWORK_SEES =
  'With network, setup sees the base and the dependencies that the change declares. It sees the rest of the change ' +
  "without network, so it cannot download anything for a change's scripts, plugins or package manager settings.";

/** The stage that a workspace opens with. The request's `prepared` is the base's. */
export async function firstStage(request: BenchRequest): Promise<Stage> {
  const { ground, head, hide, signal } = request;
  if (head === ground.base) return createStage(request);
  const dependencies = await dependencyTreeOf(ground.base, head);
  const unlocked = hide ? undefined : await checkLocks(request, dependencies);
  if (unlocked) throw blame(unlocked, "The change's lockfiles could not be brought in line with its manifests.");

  const stage = await createStage({
    ...request,
    prepared: await installDependencies(ground, request.prepared, dependencies, signal),
  });
  const result = failureOf(stage);
  if (!stage.failure || !result) return stage;
  await stage.remove();
  // An agent has to be able to mend the change, and the base's packages serve it better than none.
  if (hide) return createStage(request);
  if (!stage.prepared?.commands.some(({ exitCode }) => exitCode !== 0)) await rehearse(request, stage.failure.from);
  const command = result.commands.at(-1)?.command;
  throw blame(
    result,
    `The setup command \`${command}\` passes on the base and fails on the change. ${WHAT_NETWORK_SEES}`,
  );
}

/** The base shows whether the change is at fault, or the lack of network. Throws in the second case. */
async function rehearse(request: BenchRequest, from: number): Promise<void> {
  const { ground, prepared: record, signal } = request;
  if (!record) return;
  const bounds = { deadlineMs: performance.now() + ground.environment.timeoutMs, signal };
  const tree = await ground.base.tree();
  const control = await Bench.create({ ...request, head: ground.base });
  const rehearsal = await rebuild(control, { record, from, tree }, bounds).finally(() => control.remove());
  if (rehearsal.ok) return;
  const remedy =
    record.traces[from]?.inputs === 'all'
      ? 'Andon could not see which files that is: take source from the tree and not from git, and keep ANDON_HOME on ' +
        'a file system that records access times, such as ext4 with relatime.'
      : 'In andon.yaml, put downloads in setup commands of their own, before those that build, or move the build to `verify`.';
  const message =
    `\`${record.commands[from]?.command}\` may read files that the change alters, so setup has to run again from ` +
    `there without network, and \`${rehearsal.commands.at(-1)?.command}\` cannot. ${remedy}`;
  throw new SetupFailedError(noted(rehearsal, message), message);
}

function blame(result: SetupResult, message: string): ChangeBreaksSetupError {
  return new ChangeBreaksSetupError(noted(result, message), message);
}

/** The log then explains itself wherever it is shown. */
function noted(result: SetupResult, note: string): SetupResult {
  const last = result.commands.slice(-1).map((command) => ({ ...command, output: `${command.output}\n${note}` }));
  return { ...result, commands: [...result.commands.slice(0, -1), ...last] };
}
