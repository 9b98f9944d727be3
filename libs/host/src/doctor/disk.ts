import { type Home, diskOrQuotaShortage, SPACE_TO_START, freeSpace } from '@andon/home';
import { tmpdir } from 'node:os';
import type { CheckResult } from './checks';

/** The home and its cache may be on different disks. The temporary folder holds only small files. */
export function diskCheck(home: Home): CheckResult {
  const shortages = [home.root, home.cache, tmpdir()].map((folder) => diskOrQuotaShortage(folder, SPACE_TO_START));
  const shortage = shortages.find(Boolean);
  const free = `${Math.floor(freeSpace(home.root).bytes / 2 ** 20).toLocaleString('en')} MB free for ${home.root}`;
  return { name: 'disk', ok: !shortage, detail: shortage?.message ?? free };
}
