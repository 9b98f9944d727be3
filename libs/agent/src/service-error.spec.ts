import { faultOfError, isTransient } from './service-error';

const faultOf = (error) => faultOfError(error, { loginRemedy: 'Sign in.', urlSetting: 'BASE_URL' });

it.each([
  [429, 'enforced_spend_limit_reached', ''],
  [429, 'contract_spend_limit_reached', ''],
  [429, 'insufficient_quota', ''],
  [429, 'credit_balance_exhausted', ''],
  [429, 'project_spend_limit_exceeded', ''],
  [429, 'organization_usage_limit_exceeded', ''],
  [400, 'billing_hard_limit_reached', ''],
  [529, 'billing_error', 'As it comes within a stream.'],
  [402, null, ''],
  [400, 'invalid_request_error', 'Your credit balance is too low to access the Anthropic API.'],
  [400, 'invalid_request_error', 'You have reached your specified workspace API usage limits.'],
  [403, undefined, 'Your team has either used all available credits or reached its monthly spending limit.'],
])('neither waits nor retries after HTTP %d, %s, "%s"', (status, code, message) => {
  const error = { status, message, codes: [code], retryAfterMs: 1000 };

  expect(faultOf(error)).toEqual({ kind: 'unavailable', message: expect.stringContaining('Add credit') });
  expect(isTransient(error)).toBe(false);
});

it.each([
  [undefined, ''],
  ['rate_limit_error', 'This request would exceed your rate limit. See your billing page to raise it.'],
  ['rate_limit_exceeded', 'You exceeded your current quota of tokens per minute.'],
  ['ramp_limit_exceeded', ''],
  ['usage_limit_reached', 'The usage limit has been reached'],
])('waits after HTTP 429, %s, "%s"', (code, message) => {
  expect(faultOf({ status: 429, message, codes: [code], retryAfterMs: 1000 })).toMatchObject({
    kind: 'limited',
    retryAfterMs: 1000,
  });
});
