import { checkRolePaths, pathKindOf, wrongKind } from './role-paths';
import { testPathTest } from './test-paths';

const kindOf = (role) => pathKindOf(role, testPathTest());
const check = (role, ...paths) => checkRolePaths(paths, kindOf(role));

describe("the guard of a writer's kind of path", () => {
  it.each(['TESTS', 'DOCS', 'INFRA'])('refuses when it is given no paths for %s', (role) => {
    expect(check(role).refusal).toEqual({
      code: 'outside_role',
      message: 'There were no paths to hold against the role.',
    });
  });

  it('tells a writer why it may not write', () => {
    expect(wrongKind('a.js', kindOf('DOCS'))).toBe(
      'a.js is another kind of file, and your role may change only documentation.',
    );
  });

  it('lets INFRA change the files of any CI system, and what they take in', () => {
    const paths = ['.gitea/workflows/ci.yml', 'api/Jenkinsfile', 'tools/setup/action.yml'];
    expect(paths.map(pathKindOf('INFRA', testPathTest(), ['tools/setup']).has)).toEqual([true, true, true]);
    expect(paths.map(kindOf('INFRA').has)).toEqual([true, true, false]);
  });

  it('does not confine an implementer', () => {
    expect(kindOf('IMPLEMENT')).toBeUndefined();
  });

  it.each([
    ['TESTS', 'src/a.test.js test/data.json'],
    ['DOCS', 'README README.txt lib/NOTICE a.md site/b.mdx c.rst docs/a/flow.svg doc/x.png web/docs/x.jpg'],
    [
      'INFRA',
      'deploy/site.conf .circleci/config.yml Procfile api/Dockerfile compose.yaml docker-compose.prod.yml a/main.tf',
    ],
  ])('lets %s change %s', (role, list) => {
    const paths = list.split(' ');
    expect(check(role, ...paths)).toEqual({ guard: 'role_paths', examined: { paths: paths.length } });
  });

  it.each([
    ['DOCS', 'docs/conf.py'],
    ['DOCS', 'docs/requirements.txt'],
    ['DOCS', 'a.md/index.js'],
    ['DOCS', 'README.js'],
    ['DOCS', 'NOT_README'],
    ['DOCS', 'web/logo.png'],
    ['DOCS', 'mydocs/logo.png'],
    ['DOCS', 'docs/logo.png.js'],
    ['DOCS', 'test/a.test.js'],
    ['INFRA', 'src/deploy/release.js'],
    ['INFRA', 'package.json'],
    ['INFRA', 'README.md'],
  ])('keeps %s from %s', (role, path) => {
    expect(check(role, path).refusal.code).toBe('outside_role');
  });

  it.each([
    ['TESTS', 'src/a.test.js', 'tests'],
    ['DOCS', 'a.md', 'documentation'],
    ['INFRA', 'Dockerfile', 'infrastructure files'],
  ])('names everything else that %s changed, a lockfile too', (role, allowed, kind) => {
    expect(check(role, allowed, 'src/a.js', 'yarn.lock').refusal).toEqual({
      code: 'outside_role',
      message: `The ${role} agent may change only ${kind}, and it changed src/a.js, yarn.lock.`,
    });
  });
});
