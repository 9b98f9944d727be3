import { codeOf } from '@andon/home';
import { readFileSync } from 'node:fs';

/** Ids are used again. With the boot and the start time, one names a single process. */
export interface ProcessIdentity {
  pid: number;
  birth: string;
}

function birthOf(pid: number): string | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    // The name, in brackets, may hold anything. The state is the first field after it and the start time the 20th.
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    if (fields[0] === 'Z') return undefined;
    return `${readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim()}/${fields[19]}`;
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ESRCH') return undefined;
    throw error;
  }
}

export function ownIdentity(): ProcessIdentity {
  const birth = birthOf(process.pid);
  if (!birth) throw new Error('Andon needs /proc to be mounted.');
  return { pid: process.pid, birth };
}

export const isAlive = ({ pid, birth }: ProcessIdentity): boolean => birthOf(pid) === birth;

export function signal(target: ProcessIdentity, name: NodeJS.Signals): void {
  try {
    if (isAlive(target)) process.kill(target.pid, name);
  } catch (error) {
    if (codeOf(error) !== 'ESRCH') throw error;
  }
}
