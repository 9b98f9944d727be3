import fc from 'fast-check';
import { findByFingerprint, fingerprintOf } from './fingerprint';
import { Secrets } from './secrets';

const SECRET = 'value-of-the-forge-token';
const anyText = fc.string({ unit: 'binary', maxLength: 200 });

it.each(['', SECRET.slice(1), SECRET.toUpperCase()])('finds nothing in %j', (text) => {
  expect(findByFingerprint(text, fingerprintOf(SECRET))).toBeUndefined();
});

it('finds a secret wherever it stands', () => {
  const found = fc.property(anyText, anyText.filter(Boolean), anyText, (before, secret, after) => {
    expect(findByFingerprint(before + secret + after, fingerprintOf(secret))).toBe(secret);
  });
  fc.assert(found, { seed: 1 });
});

it('takes no text that only has the same sum', () => {
  expect(
    findByFingerprint(SECRET, { ...fingerprintOf(SECRET), digest: fingerprintOf('another').digest }),
  ).toBeUndefined();
});

it('clears and finds a marked secret and an API token, as it does a known one', async () => {
  const secrets = new Secrets([]);
  secrets.follow(async () => secrets.learn([], [fingerprintOf(SECRET)]));
  const text = `a${SECRET}b ${SECRET} andon_token_${'0f'.repeat(32)}.`;
  expect((await secrets.find(text)).map(({ start }) => start)).toEqual([
    1,
    text.lastIndexOf(SECRET),
    text.indexOf('andon_'),
  ]);
  expect(await secrets.clear(text)).toBe('a[secret removed]b [secret removed] [secret removed].');
});
