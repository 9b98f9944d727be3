import { forgeErrorOf } from './forge-error';

it.each([
  [403, 'You have exceeded a secondary rate limit', { 'x-ratelimit-remaining': '4000' }, 'limited', 60_000],
  [403, 'API limit', { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': '1090' }, 'limited', 90_000],
  [429, 'Slow down', { 'retry-after': '7' }, 'limited', 7000],
  [403, 'Resource not accessible by integration', { 'x-ratelimit-remaining': '4000' }, 'refused', undefined],
  [404, 'Not Found', {}, 'not_found', undefined],
  [502, 'Bad Gateway', {}, 'unavailable', undefined],
  [500, 'other side closed', undefined, 'unavailable', undefined],
])('takes %i "%s" for what it is', (status, message, headers, kind, retryAfterMs) => {
  expect(forgeErrorOf('GET /', { status, message, response: headers && { headers } }, 1_000_000)).toMatchObject({
    kind,
    retryAfterMs,
  });
});
