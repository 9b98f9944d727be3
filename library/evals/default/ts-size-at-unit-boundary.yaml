kind: ticket
about: A bug with a second cause that the ticket's first example does not show.
repository:
  files: ../repositories/depot.yaml
ticket: |
  A file of exactly 1024 bytes is listed as "1024 B", and one of 1,048,570 bytes as "1024.0 KB". A size should never show
  as 1024 of a unit when there is a larger one: these two should be "1.0 KB" and "1.0 MB".
hidden:
  commands:
    - node --import ./tools/register.mjs tools/test.mjs
  passing: 6
  files:
    test/acceptance.test.ts: |
      import assert from 'node:assert/strict';
      import { test } from 'node:test';
      import { formatSize } from '../src/format.ts';

      test('a whole unit moves up', () => {
        assert.deepEqual([1024, 1024 ** 2, 1024 ** 3].map((bytes) => formatSize(bytes)), ['1.0 KB', '1.0 MB', '1.0 GB']);
      });

      test('a size that rounds to a whole unit moves up', () => {
        assert.deepEqual([1_048_570, 1024 ** 3 - 1].map((bytes) => formatSize(bytes)), ['1.0 MB', '1.0 GB']);
      });

      test('other sizes stay', () => {
        assert.deepEqual([0, 1023, 1_048_400, 1024 ** 4].map((bytes) => formatSize(bytes)), ['0 B', '1023 B', '1023.8 KB', '1024.0 GB']);
      });
solution:
  src/format.ts: |
    const UNITS = ['B', 'KB', 'MB', 'GB'];

    export function formatSize(bytes: number): string {
      let size = bytes;
      let unit = 0;
      while (Number(size.toFixed(1)) >= 1024 && unit < UNITS.length - 1) {
        size /= 1024;
        unit++;
      }
      return `${unit === 0 ? size : size.toFixed(1)} ${UNITS[unit]}`;
    }

    export const escapeHtml = (text: string): string => text.replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
