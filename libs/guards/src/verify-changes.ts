import type { GuardRecord } from '@andon/run';
import { listPaths } from './list-paths';

export interface VerifyChanges {
  /** How many files of the change were looked at. */
  files: number;
  /** Files in which the commands themselves differ from the base's. */
  commands: readonly string[];
  /** Files that only configure what the commands run. */
  settings: readonly string[];
  /** Whether the change also passes with the base's version of all those. */
  passesAsBefore: boolean;
  /** Names exactly this state of those files, so that a consent covers no other. */
  subject: string;
  consents: readonly string[];
}

export function checkVerifyChanges({
  files,
  commands,
  settings,
  passesAsBefore,
  subject,
  consents,
}: VerifyChanges): GuardRecord {
  const record = { guard: 'verify_changed', examined: { files, commands: commands.length, settings: settings.length } };
  if (files === 0)
    return { ...record, refusal: { code: 'empty_diff', message: 'There were no files to compare with the base.' } };
  if (consents.includes(subject) || (commands.length === 0 && passesAsBefore)) return record;
  const message =
    `The change alters what the verify commands run, in ${listPaths([...commands, ...settings])}. ` +
    `With the base's version the checks ${passesAsBefore ? 'pass too' : 'fail'}.`;
  return { ...record, refusal: { code: 'verify_changed', message, subject } };
}
