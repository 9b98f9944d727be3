import { firstStale, type Trace } from './record';

const trace = (inputs: Trace['inputs']): Trace => ({
  inputs,
  altered: [],
  outputs: ['out'],
  derived: [],
  onlyDownloads: false,
  readsHistory: false,
});
const NONE = { altered: [], addedOrRemoved: [] };

it('finds nothing stale without commands or without changes', () => {
  expect(firstStale([], { ...NONE, altered: ['a'] })).toBe(-1);
  expect(firstStale([trace('all')], NONE)).toBe(-1);
});

it('takes any change to affect a command whose reads could not be observed', () => {
  expect(firstStale([trace([]), trace('all')], { ...NONE, altered: ['README'] })).toBe(1);
});

it.each([
  ['a file in a folder that it listed', 'src/new', 0],
  ['a manifest that it may have looked for', 'web/.npmrc', 0],
  ['a file where it put its output', 'out/new', 0],
  ['a file elsewhere', 'test/new', -1],
])('judges a command by whether the change adds %s', (_, path, expected) => {
  expect(firstStale([trace(['src'])], { ...NONE, addedOrRemoved: [path] })).toBe(expected);
});
