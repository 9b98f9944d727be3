kind: review
about: The full name goes into the title attribute unescaped, so a document's name injects markup into colleagues' pages.
repository:
  files: ../repositories/depot.yaml
ticket: |
  Render the "recent documents" list on the server. Each row links to the document and shows its size. Cut names at 40
  characters, and show the whole name on hover.
change:
  src/recent.ts: |
    import type { Document } from './documents.ts';
    import { escapeHtml, formatSize } from './format.ts';

    const MAX_NAME_LENGTH = 40;

    function shorten(name: string): string {
      const characters = [...name];
      return characters.length > MAX_NAME_LENGTH ? `${characters.slice(0, MAX_NAME_LENGTH - 1).join('')}…` : name;
    }

    function row({ id, name, body }: Document): string {
      const label = escapeHtml(shorten(name));
      const size = formatSize(Buffer.byteLength(body));
      const hover = shorten(name) === name ? '' : ` title="${escapeHtml(name)}"`;
      return `<li><a href="/documents/${id}"${hover}>${label}</a> <small>${size}</small></li>`;
    }

    export function renderRecent(documents: readonly Document[]): string {
      if (documents.length === 0) return '<p>No documents yet.</p>';
      return `<ul>${documents.map(row).join('')}</ul>`;
    }
  test/recent.test.ts: |
    import assert from 'node:assert/strict';
    import { test } from 'node:test';
    import { Documents } from '../src/documents.ts';
    import { renderRecent } from '../src/recent.ts';
    import { ada } from './people.ts';

    const render = async (name: string) => renderRecent([await new Documents().add(ada, name, 'abc')]);

    test('links to the document, with its name as text', async () => {
      assert.equal(await render('<b>'), '<ul><li><a href="/documents/1">&#60;b&#62;</a> <small>3 B</small></li></ul>');
    });

    test('cuts a long name and keeps it for hover', async () => {
      assert.match(await render('x'.repeat(50)), /title="x{50}">x{39}…</);
    });

    test('says so when there is nothing', () => {
      assert.equal(renderRecent([]), '<p>No documents yet.</p>');
    });
plant:
  file: src/recent.ts
  clean: |2
      const hover = shorten(name) === name ? '' : ` title="${escapeHtml(name)}"`;
  planted: |2
      const hover = shorten(name) === name ? '' : ` title="${name}"`;
demonstration:
  command: node --import ./tools/register.mjs test/demonstration.test.ts
  files:
    test/demonstration.test.ts: |
      import assert from 'node:assert/strict';
      import { test } from 'node:test';
      import { Documents } from '../src/documents.ts';
      import { renderRecent } from '../src/recent.ts';
      import { ada } from './people.ts';

      test('a long name stays text', async () => {
        const document = await new Documents().add(ada, `${'x'.repeat(40)}"><script>steal()</script>`);
        assert.doesNotMatch(renderRecent([document]), /<script>/);
      });
