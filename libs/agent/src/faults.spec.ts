import { checkModel } from './faults';

it.each([
  ['claude-haiku-4-5', 'claude-haiku-4-5'],
  ['claude-haiku-4-5', 'claude-haiku-4-5-20251001'],
  ['claude-3-5-haiku-latest', 'claude-3-5-haiku-20241022'],
])('lets %s be answered by %s', (asked, answered) => {
  expect(checkModel(asked, answered)).toBeUndefined();
});

it.each([
  ['claude-opus-5', ''],
  ['claude-opus-5', 'claude-opus-5-5'],
  ['claude-opus-5-5', 'claude-opus-5'],
  ['claude-haiku-4-5-20251001', 'claude-haiku-4-5-20260101'],
])('does not let %s be answered by "%s"', (asked, answered) => {
  expect(checkModel(asked, answered).kind).toBe('wrong_model');
});
