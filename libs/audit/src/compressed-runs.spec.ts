import type { Run } from '@andon/run';
import { CompressedRuns } from './compressed-runs';

it("gives back each run's newest state, packed or not", () => {
  const runs = new CompressedRuns(2);
  const ids = ['a', 'b', 'c', 'd', 'e'];
  for (let round = 0; round < 3; round += 1) {
    for (const id of ids) runs.set(id, { id, branch: 'größe', seq: (runs.get(id)?.seq ?? 0) + 1 } as Run);
  }
  expect([...ids, 'f'].map((id) => runs.get(id))).toEqual([
    ...ids.map((id) => ({ id, branch: 'größe', seq: 3 })),
    undefined,
  ]);
});
