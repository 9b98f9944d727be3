import { spawn } from 'node:child_process';
import { readdir, readFile, readlink } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';

const MAX_ROUNDS = 50;

/**
 * Ends a process that leads its own group, and all that it started. Those that left the group are known by their
 * ancestry or, once orphaned, by their working directory, which has to be private to the tree.
 */
export async function endProcessTree(
  leader: number,
  cwd: string,
  exited: Promise<unknown>,
  graceMs: number,
): Promise<void> {
  // Frozen, the group neither works on nor loses its ancestry while its members are listed.
  send(-leader, 'SIGSTOP');
  let members = await membersOf(leader, cwd);
  if (graceMs > 0) {
    send(-leader, 'SIGTERM');
    send(-leader, 'SIGCONT');
    await Promise.race([exited, sleep(graceMs, undefined, { ref: false })]);
  }
  send(-leader, 'SIGKILL');
  // A process takes a moment to die, and may have forked since it was listed.
  for (let round = 0; round < MAX_ROUNDS && members.size > 0; round += 1) {
    members = await membersOf(leader, cwd, members);
    for (const pid of members) send(pid, 'SIGKILL');
    await sleep(round);
  }
  await exited;
}

/**
 * Left alone, a CLI whose service was killed goes on calling the model. So a small process waits on a pipe that only
 * this process's death closes, and then ends the group and removes its folder. Gives the function that calls it off.
 */
export function endWithThisProcess(leader: number, folder: string): () => void {
  const script = 'read -r _; kill -s KILL -- "-$1"; command -p rm -rf -- "$2"';
  const watcher = spawn('/bin/sh', ['-c', script, 'andon-watcher', String(leader), folder], {
    cwd: '/',
    env: {},
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  watcher.on('error', () => send(-leader, 'SIGKILL'));
  return () => void watcher.kill('SIGKILL');
}

function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has ended already.
  }
}

/** The living processes of the tree, given some that are known to belong to it. */
async function membersOf(leader: number, cwd: string, known = new Set<number>()): Promise<Set<number>> {
  const pids = (await readdir('/proc')).filter((name) => /^\d+$/.test(name)).map(Number);
  const living = (await Promise.all(pids.map(inspect))).filter((entry) => entry !== undefined);
  const roots = living.filter((entry) => known.has(entry.pid) || entry.group === leader || entry.cwd === cwd);
  const members = new Set(roots.map(({ pid }) => pid));
  // A set's iterator also visits what is added on the way.
  for (const member of members) for (const { pid, parent } of living) if (parent === member) members.add(pid);
  return members;
}

async function inspect(pid: number): Promise<{ pid: number; parent: number; group: number; cwd: string } | undefined> {
  const stat = await readFile(`/proc/${pid}/stat`, 'utf8').catch(() => '');
  // The fields follow the program's name, which may itself hold spaces and brackets.
  const [state, parent, group] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  if (!state || state === 'Z') return undefined;
  const cwd = await readlink(`/proc/${pid}/cwd`).catch(() => '');
  return { pid, parent: Number(parent), group: Number(group), cwd };
}
