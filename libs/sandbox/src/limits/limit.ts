import type { CommandLimits } from '@andon/settings';

export type Limit = 'disk' | 'memory' | 'processes';
export const MB = 1024 * 1024;

/** How programs report a refusal by the kernel, which tells Andon nothing of it. */
const SYMPTOMS: [Limit, RegExp][] = [
  ['disk', /No space left on device|File size limit exceeded|File too large/i],
  ['memory', /out of memory|Cannot allocate memory|MemoryError|allocation failed|memory exhausted/i],
  ['processes', /Cannot fork|fork: .*Resource temporarily unavailable|unable to create native thread/i],
];

function describe(limit: Limit, { diskMb, memoryMb, processes }: CommandLimits): string {
  const [amount, setting] = {
    disk: [`${diskMb} MB of files in the workspace, the home, /tmp and /dev/shm`, 'diskMb'],
    memory: [`${memoryMb} MB of memory`, 'memoryMb'],
    processes: [`${processes} processes and threads`, 'processes'],
  }[limit];
  return `the limit of ${amount}. \`sandbox.limits.${setting}\` in config.yaml raises it`;
}

/** What to add to the output of a command that failed. */
export function limitNotice(limit: Limit | undefined, output: string, limits: CommandLimits): string {
  if (limit) return `\n[The command was stopped at ${describe(limit, limits)}.]\n`;
  const suspect = SYMPTOMS.find(([, symptom]) => symptom.test(output))?.[0];
  return suspect ? `\n[The command may have met ${describe(suspect, limits)}.]\n` : '';
}
