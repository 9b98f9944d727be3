import { listPaths } from './list-paths';

it.each([
  ['', ''],
  ['0123456789', '0, 1, 2, 3, 4, 5, 6, 7, 8, 9'],
  ['0123456789a', '0, 1, 2, 3, 4, 5, 6, 7, 8, 9 and 1 more'],
])('lists the paths %j as %j', (names, text) => {
  expect(listPaths([...names])).toBe(text);
});
