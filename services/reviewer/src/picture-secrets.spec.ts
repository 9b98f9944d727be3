import { Secrets } from '@andon/secrets';
import { pictureSecretTest } from './picture-secrets';

const holdsSecret = pictureSecretTest(new Secrets(['known-5d1c0e7a93']), [
  '',
  'UTC',
  'passed-value-81b4',
  'pass/word "81b4"',
]);

it.each(['', 'The time in UTC'])('lets %j be shown', (text) => expect(holdsSecret(text)).toBe(false));

it.each([
  'Key: known-5d1c0e7a93',
  'passed-value-81b4',
  'PASSED-VAL\u200BUE-\n81B4',
  btoa('app:passed-value-81b4'),
  '?q=pass%2Fword%20%2281b4%22',
  JSON.stringify('pass/word "81b4"'),
])('withholds %j', (text) => expect(holdsSecret(text)).toBe(true));
