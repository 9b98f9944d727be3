import { testPathTest } from './test-paths';

const isTest = testPathTest();

describe('test paths', () => {
  it.each(['', 'src/a.js', 'latest/a.js', 'src/contest.py', 'src/spec/a.js', 'src/testing.go', 'docs/test.md'])(
    'do not hold %j',
    (path) => {
      expect(isTest(path)).toBe(false);
    },
  );

  it.each([
    'test/a.js',
    'a/src/test/java/ATest.java',
    'a/testdata/.hidden',
    'spec/a.rb',
    'src/a.spec.tsx',
    'a_test.go',
    'app/test_a.py',
    'conftest.py',
    'test.js',
    'src/tests.rs',
  ])('hold %s', (path) => {
    expect(isTest(path)).toBe(true);
  });

  it("are the project's alone when it names some", () => {
    expect(['checks/a.js', 'test/a.js'].map((path) => testPathTest(['checks'])(path))).toEqual([true, false]);
  });
});
