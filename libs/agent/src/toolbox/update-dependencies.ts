import { z } from 'zod';
import { argument, defineTool, MAX_RESULT_BYTES } from './define';
import { ToolFailure, ToolRefusal } from './failure';

const MAX_UPGRADES = 100;

export const updateDependencies = defineTool(
  'Call this after you add, remove or change a dependency in a manifest, such as package.json, pyproject.toml, ' +
    'requirements.txt, go.mod, Cargo.toml or pom.xml. Andon rewrites the lockfile, if there is one, and installs the ' +
    'result. Your edits stay, and build output has to be made again. It can take minutes, so edit all manifests first.',
  {
    upgrade: z
      .array(argument(214))
      .max(MAX_UPGRADES)
      .optional()
      .describe('Names of locked packages, without versions, to move to the newest release that the manifest allows.'),
  },
  async ({ upgrade = [] }, { workspace, refuseWrite, signal }) => {
    const update = await workspace.updateDependencies({ upgrade, refuseWrite, signal }).catch((error: unknown) => {
      throw signal.aborted ? new ToolFailure('The call was ended before the dependencies were updated.') : error;
    });
    switch (update.outcome) {
      case 'refused':
        throw new ToolRefusal(update.reason);
      case 'lock_failed':
        throw new ToolFailure(`Nothing was changed. Fix the cause, and call again.\n\n${shorten(update.log)}`);
      case 'setup_failed':
        throw new ToolFailure(
          `${rewritten(update.lockfiles)} Setup then failed, so packages may be missing. Fix the cause, and call ` +
            `again.\n\n${shorten(update.log)}`,
        );
      case 'installed':
        return `${rewritten(update.lockfiles)} What the project's setup installs is up to date, and git's HEAD now holds your edits.`;
      case 'unchanged':
        return upgrade.length > 0
          ? 'Nothing changed: these are the newest releases that the manifests allow. To go further, edit the range.'
          : "Nothing changed: no lockfile needs an update, and the project's setup has nothing new to install.";
    }
  },
);

function rewritten(lockfiles: readonly string[]): string {
  return lockfiles.length > 0 ? `Andon rewrote ${lockfiles.join(', ')}.` : 'No lockfile changed.';
}

function shorten(log: string): string {
  const half = MAX_RESULT_BYTES / 2;
  return log.length <= MAX_RESULT_BYTES ? log : `${log.slice(0, half)}\n[The middle was cut.]\n${log.slice(-half)}`;
}
