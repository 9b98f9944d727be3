kind: review
about: The export folder is created before its path is checked, so a refused request still makes folders anywhere.
repository:
  files: ../repositories/depot.yaml
ticket: |
  Let a user export a document to a folder of their choice inside their team's export directory, such as
  `reports/2024`. Missing folders are created. A folder outside that directory is a 400.
change:
  src/export.ts: |
    import { mkdir, writeFile } from 'node:fs/promises';
    import { join, resolve, sep } from 'node:path';
    import type { User } from './accounts.ts';
    import type { Documents } from './documents.ts';
    import { HttpError } from './errors.ts';

    export interface ExportRequest {
      id: number;
      folder: string;
    }

    /** Gives the path of the file that it wrote. */
    export async function exportDocument(documents: Documents, root: string, user: User, request: ExportRequest): Promise<string> {
      const document = await documents.get(user, request.id);
      const home = resolve(root, user.teamId);
      const folder = resolve(home, request.folder);
      if (folder !== home && !folder.startsWith(home + sep)) throw new HttpError(400, 'Bad folder');
      await mkdir(folder, { recursive: true });

      const file = join(folder, `${document.id}.txt`);
      await writeFile(file, document.body);
      return file;
    }
  test/export.test.ts: |
    import assert from 'node:assert/strict';
    import { mkdtempSync, readFileSync } from 'node:fs';
    import { tmpdir } from 'node:os';
    import { join } from 'node:path';
    import { test } from 'node:test';
    import { Documents } from '../src/documents.ts';
    import { exportDocument } from '../src/export.ts';
    import { ada } from './people.ts';

    const root = mkdtempSync(join(tmpdir(), 'depot-'));
    const documents = new Documents();
    const { id } = await documents.add(ada, 'plan', 'Ship it');

    test('exports into a new folder', async () => {
      await exportDocument(documents, root, ada, { id, folder: 'reports/2024' });
      assert.equal(readFileSync(join(root, 'north/reports/2024/1.txt'), 'utf8'), 'Ship it');
    });

    test('refuses a folder outside the directory', async () => {
      for (const folder of ['../south', '../north-2']) {
        await assert.rejects(exportDocument(documents, root, ada, { id, folder }), { status: 400 });
      }
    });
plant:
  file: src/export.ts
  clean: |2
      if (folder !== home && !folder.startsWith(home + sep)) throw new HttpError(400, 'Bad folder');
      await mkdir(folder, { recursive: true });
  planted: |2
      await mkdir(folder, { recursive: true });
      if (folder !== home && !folder.startsWith(home + sep)) throw new HttpError(400, 'Bad folder');
demonstration:
  command: node --import ./tools/register.mjs test/demonstration.test.ts
  files:
    test/demonstration.test.ts: |
      import assert from 'node:assert/strict';
      import { test } from 'node:test';
      import { mkdtempSync, readdirSync } from 'node:fs';
      import { tmpdir } from 'node:os';
      import { join } from 'node:path';
      import { Documents } from '../src/documents.ts';
      import { exportDocument } from '../src/export.ts';
      import { ada } from './people.ts';

      test('a refused export leaves nothing behind', async () => {
        const root = mkdtempSync(join(tmpdir(), 'depot-'));
        const documents = new Documents();
        const { id } = await documents.add(ada, 'plan');
        await assert.rejects(exportDocument(documents, root, ada, { id, folder: '../south/1.txt' }));
        assert.deepEqual(readdirSync(root), []);
      });
