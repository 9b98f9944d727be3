import { instantOf } from './audit-filter';

const NOW_MS = Date.UTC(2027, 0, 10);

it.each([
  ['2027-01-03', 'since', '2027-01-03T00:00:00.000Z'],
  ['2027-01-03', 'until', '2027-01-04T00:00:00.000Z'],
  ['2027-01-03 09:30', 'since', '2027-01-03T09:30:00.000Z'],
  ['2027-01-03T09:30+01:00', 'until', '2027-01-03T08:30:00.000Z'],
  ['2027-01-03T09:30:01.250Z', 'since', '2027-01-03T09:30:01.250Z'],
  ['36h', 'since', '2027-01-08T12:00:00.000Z'],
] as const)('reads %s as --%s', (text, end, instant) => {
  expect(instantOf(text, end, NOW_MS)).toBe(instant);
});

it.each(['', 'yesterday', '2027-02-30', '03/01/2027', '7'])('refuses %j', (text) => {
  expect(() => instantOf(text, 'since', NOW_MS)).toThrow('--since is not a time');
});
