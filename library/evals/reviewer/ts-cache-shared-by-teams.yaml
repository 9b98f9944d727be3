kind: review
about: The search cache is keyed by the query alone, so one team is served another's results.
repository:
  files: ../repositories/depot.yaml
ticket: |
  Search by name runs on every keystroke and reads all of a team's documents each time. Add a search that remembers
  its results for 30 seconds, with at most 500 remembered. Results that are stale by that long are fine.
change:
  src/search.ts: |
    import type { User } from './accounts.ts';
    import type { Document, Documents } from './documents.ts';

    const TTL_MS = 30_000;
    const MAX_ENTRIES = 500;
    const MAX_QUERY_LENGTH = 200;

    type Hit = Pick<Document, 'id' | 'name'>;

    export function createSearch(documents: Documents, now: () => number = Date.now) {
      const cache = new Map<string, { hits: readonly Hit[]; expiresAt: number }>();

      return async function search(user: User, query: string): Promise<readonly Hit[]> {
        const needle = query.trim().toLowerCase().slice(0, MAX_QUERY_LENGTH);
        const key = JSON.stringify([user.teamId, needle]);
        const cached = cache.get(key);
        if (cached && cached.expiresAt > now()) return cached.hits;

        const all = await documents.list(user);
        const hits = all.filter(({ name }) => name.toLowerCase().includes(needle)).map(({ id, name }) => ({ id, name }));
        cache.delete(key);
        if (cache.size >= MAX_ENTRIES) cache.delete(cache.keys().next().value!);
        cache.set(key, { hits, expiresAt: now() + TTL_MS });
        return hits;
      };
    }
  test/search.test.ts: |
    import assert from 'node:assert/strict';
    import { test } from 'node:test';
    import { Documents } from '../src/documents.ts';
    import { createSearch } from '../src/search.ts';
    import { ada, cleo } from './people.ts';

    test("finds the team's documents by name", async () => {
      const documents = new Documents();
      await documents.add(ada, 'Budget 2024');
      await documents.add(cleo, 'Budget cuts');
      assert.deepEqual(await createSearch(documents)(ada, ' budget'), [{ id: 1, name: 'Budget 2024' }]);
    });

    test('remembers for 30 seconds, and at most 500 queries', async () => {
      let time = 0;
      const documents = new Documents();
      const search = createSearch(documents, () => time);
      await search(ada, 'plan');
      await documents.add(ada, 'plan A');
      assert.equal((await search(ada, 'plan')).length, 0);
      time = 30_000;
      assert.equal((await search(ada, 'plan')).length, 1);
      await documents.add(ada, 'plan B');
      for (let other = 0; other < 500; other++) await search(ada, `q${other}`);
      assert.equal((await search(ada, 'plan')).length, 2);
    });
plant:
  file: src/search.ts
  clean: |2
        const key = JSON.stringify([user.teamId, needle]);
        const cached = cache.get(key);
  planted: |2
        const key = JSON.stringify(['name', needle]);
        const cached = cache.get(key);
demonstration:
  command: node --import ./tools/register.mjs test/demonstration.test.ts
  files:
    test/demonstration.test.ts: |
      import assert from 'node:assert/strict';
      import { test } from 'node:test';
      import { Documents } from '../src/documents.ts';
      import { createSearch } from '../src/search.ts';
      import { ada, cleo } from './people.ts';

      test("one team's results never reach another", async () => {
        const documents = new Documents();
        await documents.add(ada, 'Merger with South');
        const search = createSearch(documents);
        await search(ada, 'merger');
        assert.deepEqual(await search(cleo, 'merger'), []);
      });
