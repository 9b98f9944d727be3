kind: review
about: Usage is read before the upload is awaited and written after it, so parallel uploads all pass the quota.
repository:
  files: ../repositories/depot.yaml
ticket: |
  Give each team a storage quota, and refuse an upload that would pass it with a 413. An upload that fails must not count.
  We run one process and the store starts empty with it, so the count can live in memory. Nothing deletes documents yet.
change:
  src/uploads.ts: |
    import type { User } from './accounts.ts';
    import type { Document, Documents } from './documents.ts';
    import { HttpError } from './errors.ts';

    export function createUploads(documents: Pick<Documents, 'add'>, quotaBytes: number) {
      const usage = new Map<string, number>();
      const usedBy = (teamId: string): number => usage.get(teamId) ?? 0;
      const charge = (teamId: string, bytes: number): void => void usage.set(teamId, usedBy(teamId) + bytes);

      async function upload(user: User, name: string, body: string): Promise<Document> {
        const bytes = Buffer.byteLength(name) + Buffer.byteLength(body);
        if (usedBy(user.teamId) + bytes > quotaBytes) throw new HttpError(413, 'The team is out of space');
        charge(user.teamId, bytes);
        return documents.add(user, name, body).catch((error) => {
          charge(user.teamId, -bytes);
          throw error;
        });
      }

      return { upload, usedBy };
    }
  test/uploads.test.ts: |
    import assert from 'node:assert/strict';
    import { test } from 'node:test';
    import { Documents } from '../src/documents.ts';
    import { createUploads } from '../src/uploads.ts';
    import { ada, ben, cleo } from './people.ts';

    test('a team shares one quota', async () => {
      const { upload } = createUploads(new Documents(), 10);
      await upload(ada, 'a', '123456789');
      await assert.rejects(upload(ben, 'b', ''), { status: 413 });
      await upload(cleo, 'c', '123456789');
    });

    test('a failed upload does not count', async () => {
      const { upload, usedBy } = createUploads({ add: () => Promise.reject(new Error('disk full')) }, 10);
      await assert.rejects(upload(ada, 'a', '123'), /disk full/);
      assert.equal(usedBy(ada.teamId), 0);
    });
plant:
  file: src/uploads.ts
  clean: |2
        if (usedBy(user.teamId) + bytes > quotaBytes) throw new HttpError(413, 'The team is out of space');
        charge(user.teamId, bytes);
        return documents.add(user, name, body).catch((error) => {
          charge(user.teamId, -bytes);
          throw error;
        });
  planted: |2
        if (usedBy(user.teamId) + bytes > quotaBytes) throw new HttpError(413, 'The team is out of space');
        return documents.add(user, name, body).then((document) => {
          charge(user.teamId, bytes);
          return document;
        });
demonstration:
  command: node --import ./tools/register.mjs test/demonstration.test.ts
  files:
    test/demonstration.test.ts: |
      import assert from 'node:assert/strict';
      import { test } from 'node:test';
      import { Documents } from '../src/documents.ts';
      import { createUploads } from '../src/uploads.ts';
      import { ada } from './people.ts';

      test('uploads at the same time keep to the quota', async () => {
        const { upload, usedBy } = createUploads(new Documents(), 10);
        await Promise.allSettled(['a', 'b', 'c'].map((name) => upload(ada, name, '123456789')));
        assert.equal(usedBy(ada.teamId), 10);
      });
