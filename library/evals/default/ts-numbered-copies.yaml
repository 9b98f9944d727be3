kind: ticket
about: A small feature with several stated rules.
repository:
  files: ../repositories/depot.yaml
ticket: |
  Uploading `report.pdf` twice gives `report.pdf (2)`, which no longer opens as a PDF, and a third upload gets that same
  name again. The number belongs before the last extension, and should be the lowest from 2 up that is free. A name such
  as `.profile` has no extension.
hidden:
  commands:
    - node --import ./tools/register.mjs tools/test.mjs
  passing: 6
  files:
    test/acceptance.test.ts: |
      import assert from 'node:assert/strict';
      import { test } from 'node:test';
      import { freeName } from '../src/names.ts';

      test('the number goes before the last extension', () => {
        assert.equal(freeName('logs.tar.gz', ['logs.tar.gz']), 'logs.tar (2).gz');
      });

      test('the lowest free number is taken', () => {
        assert.equal(freeName('a.pdf', ['a.pdf', 'a (2).pdf', 'a (4).pdf']), 'a (3).pdf');
        assert.equal(freeName('a.pdf', ['a (2).pdf']), 'a.pdf');
      });

      test('a leading dot starts no extension', () => {
        assert.equal(freeName('.profile', ['.profile']), '.profile (2)');
      });
solution:
  src/names.ts: |
    /** A name for an upload that no other document in the folder has. */
    export function freeName(name: string, taken: readonly string[]): string {
      const dot = name.lastIndexOf('.');
      const [stem, extension] = dot > 0 ? [name.slice(0, dot), name.slice(dot)] : [name, ''];
      let candidate = name;
      for (let copy = 2; taken.includes(candidate); copy++) candidate = `${stem} (${copy})${extension}`;
      return candidate;
    }
