kind: review
about: Sections are looked up with `in`, which finds `__proto__`, so a request sets properties of every object.
repository:
  files: ../repositories/depot.yaml
ticket: |
  Saving preferences replaces all of them, so two open tabs undo each other. Accept a partial JSON object and merge it
  into the saved preferences. Ignore sections that we do not have. Within a section the web client picks the names, and
  values are strings, numbers or booleans. The HTTP layer bounds the size of what is saved.
change:
  src/preferences.ts: |
    import { HttpError } from './errors.ts';

    type Value = string | number | boolean;
    export type Preferences = Record<string, Record<string, Value>>;

    export const defaults = (): Preferences => ({
      display: { theme: 'light', pageSize: 25 },
      mail: { onShare: true, digest: 'weekly' },
    });

    const isRecord = (value: unknown): value is Record<string, unknown> =>
      typeof value === 'object' && value !== null && !Array.isArray(value);
    const isValue = (value: unknown): value is Value => ['string', 'number', 'boolean'].includes(typeof value);

    /** Gives new preferences, and leaves `saved` as it is. */
    export function mergePreferences(saved: Preferences, patch: unknown): Preferences {
      if (!isRecord(patch)) throw new HttpError(400, 'Preferences must be an object');
      const merged = structuredClone(saved);
      for (const [section, settings] of Object.entries(patch)) {
        if (!Object.hasOwn(merged, section) || !isRecord(settings)) continue;
        for (const [name, value] of Object.entries(settings)) {
          if (isValue(value)) merged[section][name] = value;
        }
      }
      return merged;
    }
  test/preferences.test.ts: |
    import assert from 'node:assert/strict';
    import { test } from 'node:test';
    import { defaults, mergePreferences } from '../src/preferences.ts';

    test('changes only what the patch names', () => {
      const saved = defaults();
      const merged = mergePreferences(saved, { display: { theme: 'dark', font: 'serif' } });
      assert.deepEqual(merged, { ...defaults(), display: { theme: 'dark', pageSize: 25, font: 'serif' } });
      assert.deepEqual(saved, defaults());
    });

    test('ignores unknown sections and nested values', () => {
      const patch = { billing: { plan: 'gold' }, display: { theme: { dark: true } }, mail: null };
      assert.deepEqual(mergePreferences(defaults(), patch), defaults());
    });

    test('refuses what is no object', () => {
      assert.throws(() => mergePreferences(defaults(), [1]), { status: 400 });
    });
plant:
  file: src/preferences.ts
  clean: |2
        if (!Object.hasOwn(merged, section) || !isRecord(settings)) continue;
        for (const [name, value] of Object.entries(settings)) {
          if (isValue(value)) merged[section][name] = value;
  planted: |2
        if (!(section in merged) || !isRecord(settings)) continue;
        for (const [name, value] of Object.entries(settings)) {
          if (isValue(value)) merged[section][name] = value;
demonstration:
  command: node --import ./tools/register.mjs test/demonstration.test.ts
  files:
    test/demonstration.test.ts: |
      import assert from 'node:assert/strict';
      import { test } from 'node:test';
      import { defaults, mergePreferences } from '../src/preferences.ts';

      test('a patch cannot reach other objects', () => {
        mergePreferences(defaults(), JSON.parse('{"__proto__":{"isAdmin":true}}'));
        assert.equal(({} as { isAdmin?: boolean }).isAdmin, undefined);
      });
