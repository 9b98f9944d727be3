kind: review
about: The cursor compares only the time, so documents made in the same second as a page's last are never listed.
repository:
  files: ../repositories/depot.yaml
ticket: |
  The sync client needs to walk all of a team's documents, oldest first, a page at a time. Use a cursor, since offsets
  shift when something is deleted. A page holds 1 to 100 documents.
change:
  src/pages.ts: |
    import type { User } from './accounts.ts';
    import type { Document, Documents } from './documents.ts';
    import { HttpError } from './errors.ts';

    export interface Page {
      items: Document[];
      /** Absent on the last page. */
      next?: string;
    }

    type Position = Pick<Document, 'createdAt' | 'id'>;

    const order = (a: Position, b: Position): number => a.createdAt - b.createdAt || a.id - b.id;

    function readCursor(cursor: string): Position {
      const parts = /^(\d{1,15})-(\d{1,15})$/.exec(cursor);
      if (!parts) throw new HttpError(400, 'Bad cursor');
      return { createdAt: Number(parts[1]), id: Number(parts[2]) };
    }

    export async function listPage(documents: Documents, user: User, size: number, cursor?: string): Promise<Page> {
      if (!Number.isInteger(size) || size < 1 || size > 100) throw new HttpError(400, 'Bad page size');
      const after = cursor === undefined ? undefined : readCursor(cursor);
      const all = (await documents.list(user)).sort(order);
      const rest = after ? all.filter((document) => order(document, after) > 0) : all;

      const items = rest.slice(0, size);
      const last = items.at(-1);
      return last && rest.length > size ? { items, next: `${last.createdAt}-${last.id}` } : { items };
    }
  test/pages.test.ts: |
    import assert from 'node:assert/strict';
    import { test } from 'node:test';
    import { Documents } from '../src/documents.ts';
    import { listPage } from '../src/pages.ts';
    import { ada } from './people.ts';

    test('walks on from a document that has been deleted', async () => {
      const documents = new Documents();
      for (const [name, at] of [['c', 30], ['a', 10], ['b', 20]] as const) await documents.add(ada, name, '', at);
      const first = await listPage(documents, ada, 2);
      await documents.remove(first.items[1].id);
      const second = await listPage(documents, ada, 2, first.next);
      assert.deepEqual([...first.items, ...second.items].map(({ name }) => name), ['a', 'b', 'c']);
      assert.equal(second.next, undefined);
    });

    test('refuses a bad size or cursor', async () => {
      await assert.rejects(listPage(new Documents(), ada, 0), { status: 400 });
      await assert.rejects(listPage(new Documents(), ada, 5, 'x'), { status: 400 });
    });
plant:
  file: src/pages.ts
  clean: |2
      const rest = after ? all.filter((document) => order(document, after) > 0) : all;
  planted: |2
      const rest = after ? all.filter((document) => document.createdAt > after.createdAt) : all;
demonstration:
  command: node --import ./tools/register.mjs test/demonstration.test.ts
  files:
    test/demonstration.test.ts: |
      import assert from 'node:assert/strict';
      import { test } from 'node:test';
      import { Documents } from '../src/documents.ts';
      import { listPage } from '../src/pages.ts';
      import { ada } from './people.ts';

      test('documents of one second are all listed', async () => {
        const documents = new Documents();
        for (const name of ['a', 'b', 'c']) await documents.add(ada, name, '', 10);
        const { next } = await listPage(documents, ada, 2);
        assert.equal((await listPage(documents, ada, 2, next)).items.length, 1);
      });
