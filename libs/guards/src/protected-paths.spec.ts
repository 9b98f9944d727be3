import { changed } from '../test/changed-file';
import { touchedPaths } from './changed-file';
import { checkProtectedPaths, isHidden } from './protected-paths';

const check = (paths: string[], protectedPaths: string[] = [], allowProtected: string[] = []) =>
  checkProtectedPaths(paths, { protectedPaths, allowProtected });

describe('the protected-path guard', () => {
  it('refuses when it is given nothing to examine', () => {
    expect(check([])).toMatchObject({
      examined: { paths: 0 },
      refusal: { code: 'empty_diff', message: expect.stringContaining('no paths') },
    });
  });

  it('passes ordinary paths and says how many it examined', () => {
    const paths = ['src/a.js', 'docs/andon.yaml.md', '.env.example', 'src/env.js', 'github/x'];
    expect(check(paths)).toEqual({ guard: 'protected_path', examined: { paths: 5 } });
  });

  it.each([
    'andon.yaml',
    '.andon/agents/x.md',
    '.andon',
    '.github/workflows/ci.yml',
    '.github/workflows/a\nb.yml',
    '.GitHub/workflows/ci.yml',
    '.gitea/workflows/ci.yml',
    '.forgejo/workflows/ci.yml',
    'api/Jenkinsfile',
    'CODEOWNERS',
    'docs/CODEOWNERS',
    '.gitattributes',
    'src/.deep/.gitattributes',
    '.gitmodules',
    '.env',
    'api/.env.production',
  ])('always refuses %j', (path) => {
    expect(check(['src/a.js', path]).refusal).toMatchObject({
      code: 'protected_path',
      message: expect.stringContaining(path),
    });
  });

  it.each(['infra/**', 'infra', 'infra/', '/infra', './infra/**'])('reads %s as the folder', (glob) => {
    expect(check(['infra/.prod/main.tf'], [glob]).refusal?.code).toBe('protected_path');
    expect(check(['infrastructure.md', 'src/infra/a.js'], [glob]).refusal).toBeUndefined();
  });

  it('does not let a project take a path off the list', () => {
    expect(check(['andon.yaml'], ['!andon.yaml']).refusal?.code).toBe('protected_path');
    expect(check(['src/a.js'], ['!andon.yaml']).refusal).toBeUndefined();
  });

  it('judges both ends of a rename', () => {
    const paths = touchedPaths([changed('src/main.tf', [], { previousPath: 'infra/main.tf' })]);
    expect(check(paths, ['infra/**']).refusal?.message).toContain('infra/main.tf');
  });

  it('exempts exactly what the operator allows, and never a .env file', () => {
    expect(check(['.github/ci.yml'], [], ['.github/ci.yml']).refusal).toBeUndefined();
    expect(check(['.github/CI.yml'], [], ['.github/ci.yml']).refusal?.code).toBe('protected_path');
    expect(check(['.env'], [], ['**']).refusal?.code).toBe('protected_path');
  });

  it('says what touches the path, and how to allow it', () => {
    const none = { protectedPaths: [], allowProtected: [] };
    expect(check(['andon.yaml']).refusal?.message).toMatch(/^The change touches .* `--allow-protected GLOB`/);
    expect(checkProtectedPaths(['andon.yaml'], none, 'plan').refusal?.message).toMatch(/^The plan touches/);
  });

  it('keeps its message short', () => {
    const paths = Array.from({ length: 12 }, (_, index) => `.github/${index}`);
    expect(check(paths).refusal?.message).toContain('.github/9 and 2 more.');
  });
});

describe('hidden files', () => {
  it.each(['.env', 'a/.env', '.env.local', '.ENV', '.envrc', '.env-prod', '.env.example.bak'])('hides %s', (path) => {
    expect(isHidden(path)).toBe(true);
  });

  it.each([
    '',
    '.env.example',
    'a/.env.local.sample',
    '.env.template',
    '.env.dist',
    '.environment',
    'env',
    '.env/bin/python',
  ])('shows %j', (path) => {
    expect(isHidden(path)).toBe(false);
  });
});
