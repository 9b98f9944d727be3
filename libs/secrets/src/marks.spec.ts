import fc from 'fast-check';
import { findMarked, markOf } from './marks';
import { Secrets } from './secrets';

const SECRET = 'value-of-the-forge-token';
const anyText = fc.string({ unit: 'binary', maxLength: 200 });

it.each(['', SECRET.slice(1), SECRET.toUpperCase()])('finds nothing in %j', (text) => {
  expect(findMarked(text, markOf(SECRET))).toBeUndefined();
});

it('finds a secret wherever it stands', () => {
  const found = fc.property(anyText, anyText.filter(Boolean), anyText, (before, secret, after) => {
    expect(findMarked(before + secret + after, markOf(secret))).toBe(secret);
  });
  fc.assert(found, { seed: 1 });
});

it('takes no text that only has the same sum', () => {
  expect(findMarked(SECRET, { ...markOf(SECRET), digest: markOf('another').digest })).toBeUndefined();
});

it('clears and finds a marked secret and an API token, as it does a known one', async () => {
  const secrets = new Secrets([]);
  secrets.follow(async () => secrets.learn([], [markOf(SECRET)]));
  const text = `a${SECRET}b ${SECRET} andon_token_${'0f'.repeat(32)}.`;
  expect((await secrets.find(text)).map(({ start }) => start)).toEqual([
    1,
    text.lastIndexOf(SECRET),
    text.indexOf('andon_'),
  ]);
  expect(await secrets.clear(text)).toBe('a[secret removed]b [secret removed] [secret removed].');
});
