import { describeFailures, labelOf } from './describe';

it('says nothing of no failures', () => {
  expect(describeFailures([], String)).toEqual([]);
});

it('keeps a name on one line, with nothing that steers a terminal or reorders what follows', () => {
  expect(labelOf({ name: 'a\r\nb \u001b[2J \u202Ec', file: 'x.js' })).toBe('a b \uFFFD[2J \uFFFDc (x.js)');
});
