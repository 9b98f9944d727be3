import { checkScope, fromRoot } from './scope';
import { testPathTest } from './test-paths';

const check = (paths: string[], planned: string[]) =>
  checkScope(paths, { planned, isTest: testPathTest(), tracked: ['web/package.json'] });

describe('the scope guard', () => {
  it('refuses when it is given no paths', () => {
    expect(check([], ['a.js']).refusal).toEqual({
      code: 'out_of_scope',
      message: 'There were no paths to hold against the plan.',
    });
  });

  it('allows no source under an empty plan', () => {
    expect(check(['a.js'], []).refusal?.code).toBe('out_of_scope');
  });

  it("passes the plan's files, tests and lockfiles", () => {
    expect(check(['src/a.js', 'test/a.js', 'web/yarn.lock'], ['src/a.js', 'src/b.js'])).toEqual({
      guard: 'scope',
      examined: { paths: 3, planned: 2 },
    });
  });

  it('does not take a file for a lockfile unless its manifest is beside it, or in the plan', () => {
    expect(check(['web/go.sum', 'yarn.lock'], []).refusal?.message).toContain('web/go.sum, yarn.lock');
    expect(check(['web/go.sum'], ['web/go.mod']).refusal).toBeUndefined();
  });

  it.each(['src', 'src/', 'src/*', '**', 'a.js', 'src/A.js', 'src/a.jsx'])(
    'does not take %s for src/a.js',
    (planned) => {
      expect(check(['b.js', 'src/a.js'], ['b.js', planned]).refusal).toEqual({
        code: 'out_of_scope',
        message: 'The change touches files that the plan does not name: src/a.js.',
      });
    },
  );
});

it.each([
  ['./src/a.js', 'src/a.js'],
  ['/workspace/src/a.js', 'src/a.js'],
  ['src/workspace/a.js', 'src/workspace/a.js'],
  ['../a.js', '../a.js'],
])("reads a model's path %s as %s", (written, path) => {
  expect(fromRoot(written)).toBe(path);
});
