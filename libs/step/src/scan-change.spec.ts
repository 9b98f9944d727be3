import { encode } from '@andon/git';
import { Secrets } from '@andon/secrets';
import { scanChange } from './scan-change';

const SECRET = 'password-of-the-database';
const file = (lines, more = {}) => ({ path: 'a', status: 'modified', patch: ['@@', ...lines].join('\n'), ...more });
const scan = (files, bytes = Buffer.alloc(0)) => scanChange(new Secrets([SECRET]), files, async () => bytes);

it('has nothing to say of no files', async () => {
  expect(await scan([])).toEqual([]);
});

it.each([
  ['decoded text', file([`+${SECRET}`], { encodings: ['UTF-16LE'] }), undefined],
  ['bytes that decoding hides', file(['+慰獳'], { encodings: ['UTF-16LE'] }), Buffer.from(SECRET)],
  ['source in UTF-16 without a mark', file([`+${[...SECRET].join('␀')}`]), undefined],
  ['a binary file, as UTF-16', file([], { binary: true }), encode(SECRET, 'UTF-16BE')],
])('finds a secret in %s', async (_, changed, bytes) => {
  expect((await scan([changed], bytes))[0].kinds).toEqual(["a credential of Andon's"]);
});

it.each([
  [[true], [[`-a ${SECRET}`, '+a [secret removed]']]],
  [
    [false, true],
    [[`-a ${SECRET}`], ['+a [secret removed #1]']],
  ],
  [[false], [['-a', '+a [secret removed]']]],
  [[false], [[`-a ${SECRET}`, `+b ${SECRET}`, '+[secret removed]']]],
])('finds a mark in place of a secret in %j of %j', async (expected, files) => {
  const scanned = await scan(files.map((lines) => file(lines)));
  expect(scanned).toMatchObject(expected.map((hasMarkForSecret) => ({ kinds: [], hasMarkForSecret })));
});
