kind: review
about: The return address is compared by prefix, so depot.example.com.evil.test passes for this site.
repository:
  files: ../repositories/depot.yaml
ticket: |
  After signing in, people land on the home page and lose the link that they followed. Honour the `next` parameter when
  it is a page of this site, whether relative or absolute, and use the home page otherwise.
change:
  src/sign-in.ts: |
    const SITE = 'https://depot.example.com';
    const HOME = `${SITE}/`;
    const SIGN_IN_PATH = '/sign-in';

    /** Where to send someone who has just signed in. */
    export function landingPage(next: string | undefined): string {
      if (!next || !URL.canParse(next, SITE)) return HOME;
      const target = new URL(next, SITE);
      const isOurs = target.protocol === 'https:' && target.origin === SITE;
      // Going back to the form would look like a failed sign-in.
      return isOurs && target.pathname !== SIGN_IN_PATH ? target.href : HOME;
    }
  test/sign-in.test.ts: |
    import assert from 'node:assert/strict';
    import { test } from 'node:test';
    import { landingPage } from '../src/sign-in.ts';

    test('returns to a page of the site', () => {
      assert.equal(landingPage('/documents/4?tab=history'), 'https://depot.example.com/documents/4?tab=history');
      assert.equal(landingPage('https://depot.example.com/team'), 'https://depot.example.com/team');
    });

    test('goes home from anywhere else', () => {
      for (const next of [undefined, '', '/sign-in', '//other.test', '/\\other.test', 'javascript:alert(1)', 'http://[']) {
        assert.equal(landingPage(next), 'https://depot.example.com/');
      }
    });
plant:
  file: src/sign-in.ts
  clean: |2
      const isOurs = target.protocol === 'https:' && target.origin === SITE;
  planted: |2
      const isOurs = target.protocol === 'https:' && target.origin.startsWith(SITE);
demonstration:
  command: node --import ./tools/register.mjs test/demonstration.test.ts
  files:
    test/demonstration.test.ts: |
      import assert from 'node:assert/strict';
      import { test } from 'node:test';
      import { landingPage } from '../src/sign-in.ts';

      test('a host that only starts like ours is not ours', () => {
        assert.equal(landingPage('https://depot.example.com.evil.test/'), 'https://depot.example.com/');
      });
