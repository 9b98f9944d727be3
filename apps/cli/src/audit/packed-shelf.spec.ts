import type { Run } from '@andon/run';
import { PackedShelf } from './packed-shelf';

it("gives back each run's newest state, packed or not", () => {
  const shelf = new PackedShelf(2);
  const ids = ['a', 'b', 'c', 'd', 'e'];
  for (let round = 0; round < 3; round += 1) {
    for (const id of ids) shelf.set(id, { id, branch: 'größe', seq: (shelf.get(id)?.seq ?? 0) + 1 } as Run);
  }
  expect([...ids, 'f'].map((id) => shelf.get(id))).toEqual([
    ...ids.map((id) => ({ id, branch: 'größe', seq: 3 })),
    undefined,
  ]);
});
