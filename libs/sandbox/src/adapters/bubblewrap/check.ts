import { removeFolder } from '@andon/cache';
import { execa } from 'execa';
import { mkdir, mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { delegatedCgroup } from './cgroup';
import { launch } from './launch';
import { SandboxUnavailableError } from '../../command';
import { type Mount, WORKSPACE } from '../../mount';
import { explainFailure, findBubblewrap } from './installation';
import type { CheckOptions, SandboxCheck } from '../../sandbox';
import { programMounts } from '../../system';
import { createVolume } from '../../volume';

export async function check(options: CheckOptions): Promise<SandboxCheck> {
  const { hostEnv = process.env, folder = tmpdir(), platform } = options;
  try {
    const bwrap = findBubblewrap(hostEnv, platform);
    const overlay = await canOverlay(bwrap, folder);
    if (!overlay) await probe(bwrap, [], 'true');
    const { stdout } = await execa(bwrap, ['--version']);
    const layers = overlay ? '' : ', without overlays, so each step copies its workspace';
    const cgroup = delegatedCgroup();
    const bounds = cgroup ? `the cgroup ${cgroup}` : 'rlimits and a watchdog (no cgroup is delegated to Andon)';
    const description = `bubblewrap ${stdout.replace(/^bubblewrap /, '')}${layers}; memory and processes are bounded by ${bounds}`;
    return { ok: true, description, overlay };
  } catch (error) {
    if (error instanceof SandboxUnavailableError) return { ok: false, message: error.message };
    throw error;
  }
}

async function canOverlay(bwrap: string, parent: string): Promise<boolean> {
  const folder = await mkdtemp(join(parent, 'andon-probe-'));
  try {
    const layer = join(folder, 'layer');
    await mkdir(join(layer, 'old'), { recursive: true });
    await writeFile(join(layer, 'old/file'), '');
    const { mount } = await createVolume({ at: WORKSPACE, layers: [layer], folder, overlay: true });
    // Replacing a folder needs extended attributes, which some file systems lack although the mount succeeds.
    await probe(bwrap, [mount], 'rm -r old && mkdir old && test ! -e old/file');
    return true;
  } catch (error) {
    if (error instanceof SandboxUnavailableError) return false;
    throw error;
  } finally {
    await removeFolder(folder);
  }
}

async function probe(bwrap: string, mounts: Mount[], script: string): Promise<void> {
  const result = await launch(
    { bwrap, mounts: [...programMounts(), ...mounts], env: {} },
    { argv: ['/bin/sh', '-c', script], timeoutMs: 60_000 },
  );
  if (result.exitCode !== 0) throw new SandboxUnavailableError(explainFailure(result.stderr, bwrap));
}
