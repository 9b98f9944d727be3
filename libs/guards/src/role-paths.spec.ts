import { checkOnlyTests } from './role-paths';
import { testPathTest } from './test-paths';

const check = (...paths: string[]) => checkOnlyTests(paths, testPathTest());

describe("the guard of a TESTS agent's paths", () => {
  it('refuses when it is given no paths', () => {
    expect(check().refusal).toEqual({ code: 'outside_role', message: 'There were no paths to hold against the role.' });
  });

  it('passes tests and their fixtures', () => {
    expect(check('src/a.test.js', 'test/data.json')).toEqual({ guard: 'role_paths', examined: { paths: 2 } });
  });

  it('names everything else, a lockfile too', () => {
    expect(check('src/a.test.js', 'src/a.js', 'yarn.lock').refusal).toEqual({
      code: 'outside_role',
      message: 'A TESTS agent may change only tests, and it changed src/a.js, yarn.lock.',
    });
  });
});
