import { readdirSync, readFileSync } from 'node:fs';

const proc = (pid, file) => readFileSync(`/proc/${pid}/${file}`, 'utf8');

function familyOf(pid) {
  const children = readdirSync(`/proc/${pid}/task`).flatMap(
    (task) => proc(pid, `task/${task}/children`).match(/\d+/g) ?? [],
  );
  return [pid, ...children.flatMap(familyOf)];
}

/** The proportional set size of a process and all below it, in MB by program. */
export function pssByProgram(pid) {
  const sizes = {};
  for (const member of familyOf(pid)) {
    const program = proc(member, 'comm').trim();
    const kibibytes = Number(/^Pss:\s+(\d+) kB/m.exec(proc(member, 'smaps_rollup'))[1]);
    sizes[program] = (sizes[program] ?? 0) + (kibibytes * 1024) / 1e6;
  }
  return sizes;
}
