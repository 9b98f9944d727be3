import { createHmac } from 'node:crypto';
import { isSigned } from '../signature';
import { eventOf } from './webhook';

const body = Buffer.from('{}');
const signedWith = (secret: string) => createHmac('sha256', secret).update(body).digest('hex');

it.each([
  [undefined, undefined, false],
  ['', signedWith(''), false],
  [' ', signedWith(''), false],
  ['secret', '', false],
  ['secret', signedWith('secret').slice(2), false],
  ['secret', signedWith('other'), false],
  ['secret\n', signedWith('secret'), true],
])('with the secret %j takes %j for signed: %s', (secret, signature, isValid) => {
  expect(isSigned(secret, body, signature)).toBe(isValid);
});

it('finds where a delivery points', () => {
  const repository = { full_name: 'acme/shop' };
  const commit = 'a'.repeat(40);
  const payloads = [
    null,
    { repository },
    { repository, issue: null, pull_request: { number: 2 } },
    { repository, check_run: { head_sha: commit } },
  ];
  expect(payloads.map(eventOf)).toEqual([
    undefined,
    undefined,
    { repository: 'acme/shop', number: 2 },
    { repository: 'acme/shop', commit },
  ]);
});
