import { type Home, lackOfRoomOrQuota, ROOM_TO_BEGIN, roomIn } from '@andon/home';
import { tmpdir } from 'node:os';
import type { Finding } from './findings';

/** The home and its cache may be on different disks. The temporary folder holds only small files. */
export function diskFinding(home: Home): Finding {
  const lacks = [home.root, home.cache, tmpdir()].map((folder) => lackOfRoomOrQuota(folder, ROOM_TO_BEGIN));
  const lack = lacks.find(Boolean);
  const free = `${Math.floor(roomIn(home.root).bytes / 2 ** 20).toLocaleString('en')} MB free for ${home.root}`;
  return { name: 'disk', ok: !lack, detail: lack?.message ?? free };
}
