import { readdir, readFile, readlink } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';

/** Long enough for the CLI to finish writing a refreshed login. */
const GRACE_MS = 1000;

/**
 * Ends a process that leads its own group, and all that it started. Those that left the group are known by their
 * ancestry or, once orphaned, by their working directory, which has to be private to the tree.
 */
export async function endProcessTree(leader: number, cwd: string, exited: Promise<unknown>): Promise<void> {
  // Frozen, the group neither works on nor loses its ancestry while its members are listed.
  send(-leader, 'SIGSTOP');
  const before = await membersOf(leader, cwd);
  send(-leader, 'SIGTERM');
  send(-leader, 'SIGCONT');
  await Promise.race([exited, sleep(GRACE_MS, undefined, { ref: false })]);
  send(-leader, 'SIGKILL');
  for (const pid of [...before, ...(await membersOf(leader, cwd))]) send(pid, 'SIGKILL');
  await exited;
}

function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has ended already.
  }
}

async function membersOf(leader: number, cwd: string): Promise<Set<number>> {
  const pids = (await readdir('/proc')).filter((name) => /^\d+$/.test(name)).map(Number);
  const processes = await Promise.all(pids.map(inspect));
  const members = new Set(processes.filter((p) => p.group === leader || p.cwd === cwd).map(({ pid }) => pid));
  // A set's iterator also visits what is added on the way.
  for (const member of members) for (const { pid, parent } of processes) if (parent === member) members.add(pid);
  return members;
}

async function inspect(pid: number): Promise<{ pid: number; parent: number; group: number; cwd: string }> {
  const stat = await readFile(`/proc/${pid}/stat`, 'utf8').catch(() => '');
  // The fields follow the program's name, which may itself hold spaces and brackets.
  const [, parent, group] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return { pid, parent: Number(parent), group: Number(group), cwd: await readlink(`/proc/${pid}/cwd`).catch(() => '') };
}
