import { checkLink, signedPath } from './evidence-link';

const LINK = { runId: 'run-0000000001', artifact: 'a'.repeat(64), expires: 2000 };
const signed = (key: string) => ({ ...LINK, signature: signedPath(key, LINK).split('signature=')[1]! });

it('takes no link without a key or a signature', () => {
  expect([checkLink(undefined, signed(''), 0), checkLink('', signed(''), 0)]).toEqual(['altered', 'altered']);
  expect(checkLink('key', { ...LINK, signature: '' }, 0)).toBe('altered');
});

it('takes a link until the second at which it expires', () => {
  expect([1_999_999, 2_000_000].map((nowMs) => checkLink('key', signed('key'), nowMs))).toEqual(['valid', 'expired']);
});

it.each([{ runId: 'run-0000000002' }, { artifact: 'b'.repeat(64) }, { expires: 2001 }, signed('another key')])(
  'notices %j',
  (alteration) => expect(checkLink('key', { ...signed('key'), ...alteration }, 0)).toBe('altered'),
);
