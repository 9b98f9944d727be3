import { temporaryFolder, writeFiles } from '@andon/testing';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { MB } from '../../limits/limit';
import { Cgroup, delegatedCgroup, SUBGROUP } from './cgroup';

// These are folders of plain files: they show what Andon reads and writes, and nothing of what a kernel then does.
describe('a cgroup', () => {
  function host(membership: string, controllers = 'cpu memory pids\n') {
    const root = temporaryFolder();
    writeFiles(root, { membership, 'unit/cgroup.controllers': controllers, 'unit/cgroup.subtree_control': '' });
    return delegatedCgroup(join(root, 'membership'), root);
  }

  it('is not used unless it was delegated with both controllers', () => {
    expect([host(''), host('0::/unit\n'), host('0::/unit/other\n'), host(`0::/unit/${SUBGROUP}\n`, 'pids\n')]).toEqual(
      Array(4).fill(undefined),
    );
  });

  it('gets the limits, and tells which one was met', () => {
    const limits = { diskMb: 1, memoryMb: 2, processes: 3, serviceSeconds: 4 };
    const cgroup = new Cgroup(host(`0::/unit/${SUBGROUP}\n`)!, limits);
    const read = (name: string) => readFileSync(join(cgroup.folder, name), 'utf8');
    expect([read('memory.max'), read('pids.max')]).toEqual([`${2 * MB}`, '3']);
    const after = (kills: number, refusedForks: number) => {
      writeFiles(cgroup.folder, {
        'memory.events': `max 9\noom_kill ${kills}\n`,
        'pids.events': `max ${refusedForks}\n`,
      });
      return cgroup.exceeded();
    };
    expect([after(0, 0), after(1, 0), after(0, 12)]).toEqual([undefined, 'memory', 'processes']);
  });
});
