import { plainSentences } from './release-note';

it.each([
  ['', ''],
  ['You can export every row.', 'You can export every row.'],
  ['Export: you get every row; even the last.', 'Export. You get every row. Even the last.'],
  ['Your limit goes 5 -> 10, 10→20 and 20 => 30;', 'Your limit goes 5 to 10, 10 to 20 and 20 to 30.'],
  ['You can run test:unit.', 'You can run test unit.'],
])('gives %j as %j', (note, plain) => {
  expect(plainSentences(note)).toBe(plain);
});
