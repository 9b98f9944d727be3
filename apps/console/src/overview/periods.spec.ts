import { periodsOf } from './periods';

const now = Date.parse('2027-03-14T23:30:00Z');
const on = (day, opened) => ({ day, opened, accepted: 1, costUsd: 2 });

test('a day without runs keeps its place', () => {
  expect(periodsOf([on('2027-03-14', 5)], 3, 1, now).map(({ day, opened }) => [day, opened])).toEqual([
    ['2027-03-12', 0],
    ['2027-03-13', 0],
    ['2027-03-14', 5],
  ]);
});

test('each day counts in one week', () => {
  const days = [on('2027-03-01', 1), on('2027-03-07', 2), on('2027-03-08', 4)];
  expect(periodsOf(days, 14, 7, now)).toEqual([
    { day: '2027-03-01', opened: 3, accepted: 2, costUsd: 4 },
    { day: '2027-03-08', opened: 4, accepted: 1, costUsd: 2 },
  ]);
});
