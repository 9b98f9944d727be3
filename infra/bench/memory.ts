import { readdirSync, readFileSync } from 'node:fs';

const proc = (pid: number, file: string): string => readFileSync(`/proc/${pid}/${file}`, 'utf8');

const megabytes = (text: string, field: string): number =>
  (Number(new RegExp(`^${field}:\\s+(\\d+) kB`, 'm').exec(text)?.[1]) * 1024) / 1e6;

function familyOf(pid: number): number[] {
  const tasks = readdirSync(`/proc/${pid}/task`);
  const children = tasks.flatMap((task) => proc(pid, `task/${task}/children`).match(/\d+/g) ?? []);
  return [pid, ...children.map(Number).flatMap(familyOf)];
}

/** The proportional set size of a process and all below it, in MB by program. */
export function pssByProgram(pid: number): Record<string, number> {
  const sizes: Record<string, number> = {};
  for (const member of familyOf(pid)) {
    const program = proc(member, 'comm').trim();
    sizes[program] = (sizes[program] ?? 0) + megabytes(proc(member, 'smaps_rollup'), 'Pss');
  }
  return sizes;
}

/** The kernel's own high-water mark, so that no peak falls between two readings. NaN once the process has ended. */
export function peakMb({ pid }: { pid?: number }): number {
  try {
    return megabytes(proc(Number(pid), 'status'), 'VmHWM');
  } catch {
    return NaN;
  }
}
