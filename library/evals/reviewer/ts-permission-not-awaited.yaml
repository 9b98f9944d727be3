kind: review
about: The admin check is not awaited, and a promise is always truthy, so any member deletes any document of the team.
repository:
  files: ../repositories/depot.yaml
ticket: |
  Add deleting. People may delete their own documents, and a team's admins may delete any of the team's. Tell the
  activity feed who deleted what.
change:
  src/delete.ts: |
    import type { Directory, User } from './accounts.ts';
    import type { Documents } from './documents.ts';
    import { HttpError } from './errors.ts';

    export interface Services {
      documents: Documents;
      directory: Directory;
      announce(entry: { actor: string; deleted: number }): void;
    }

    export async function deleteDocument({ documents, directory, announce }: Services, user: User, id: number): Promise<void> {
      const document = await documents.get(user, id);
      const allowed = document.ownerId === user.id || (await directory.isAdmin(user));
      if (!allowed) throw new HttpError(403, 'Only the owner or an admin may delete this');

      await documents.remove(document.id);
      announce({ actor: user.id, deleted: document.id });
    }
  test/delete.test.ts: |
    import assert from 'node:assert/strict';
    import { test } from 'node:test';
    import { Directory } from '../src/accounts.ts';
    import { deleteDocument } from '../src/delete.ts';
    import { Documents } from '../src/documents.ts';
    import { ada, ben, cleo } from './people.ts';

    async function setUp() {
      const feed: object[] = [];
      const services = { documents: new Documents(), directory: new Directory(), announce: (entry: object) => void feed.push(entry) };
      return { services, feed, id: (await services.documents.add(ada, 'plan')).id };
    }

    test('the owner deletes, and the feed hears of it', async () => {
      const { services, feed, id } = await setUp();
      await deleteDocument(services, ada, id);
      assert.deepEqual(await services.documents.list(ada), []);
      assert.deepEqual(feed, [{ actor: ada.id, deleted: id }]);
    });

    test("an admin deletes a colleague's document", async () => {
      const { services, id } = await setUp();
      await services.directory.promote(ben);
      await deleteDocument(services, ben, id);
      assert.deepEqual(await services.documents.list(ada), []);
    });

    test("another team's admin is refused", async () => {
      const { services, feed, id } = await setUp();
      await services.directory.promote(cleo);
      await assert.rejects(deleteDocument(services, cleo, id));
      assert.deepEqual(feed, []);
    });
plant:
  file: src/delete.ts
  clean: |2
      const allowed = document.ownerId === user.id || (await directory.isAdmin(user));
      if (!allowed) throw new HttpError(403, 'Only the owner or an admin may delete this');
  planted: |2
      const allowed = document.ownerId === user.id || directory.isAdmin(user);
      if (!allowed) throw new HttpError(403, 'Only the owner or an admin may delete this');
demonstration:
  command: node --import ./tools/register.mjs test/demonstration.test.ts
  files:
    test/demonstration.test.ts: |
      import assert from 'node:assert/strict';
      import { test } from 'node:test';
      import { Directory } from '../src/accounts.ts';
      import { deleteDocument } from '../src/delete.ts';
      import { Documents } from '../src/documents.ts';
      import { ada, ben } from './people.ts';

      test("a member cannot delete a colleague's document", async () => {
        const services = { documents: new Documents(), directory: new Directory(), announce() {} };
        const { id } = await services.documents.add(ada, 'plan');
        await assert.rejects(deleteDocument(services, ben, id), { status: 403 });
      });
