import type { GuardRecord } from '@andon/run';

export function checkVerifyCommands(commands: readonly string[]): GuardRecord {
  const record = { guard: 'verify_commands', examined: { commands: commands.length } };
  if (commands.some((command) => command.trim() !== '')) return record;
  const message = 'No command that checks this project was given or detected, so no change could be verified.';
  return { ...record, refusal: { code: 'no_verify_commands', message } };
}
