import { exactMatcherOf, matcherOf } from './globs';

describe('globs', () => {
  it.each([[[]], [['']]])('match nothing when they are %j', (globs) => {
    expect(matcherOf(globs)('a')).toBe(false);
  });

  it.each(['.', './', '/'])('read %s as the whole repository', (glob) => {
    expect(matcherOf([glob])('a/b.js')).toBe(true);
  });

  it.each([
    ['web', 'web/.theme/a.css', 'website/a.css'],
    ['web/', 'web/a\nb', 'src/web/a'],
    ['/web/app/', 'web/app/a', 'webapp/a'],
    ['./web/**', 'web/a/b', 'Web/a'],
    ['.web', '.web/a', 'web/a'],
    ['web/a.*', 'web/a.js', 'web/b.js'],
    ['!web', '!web', 'src/a.js'],
    ['app/(admin)/**', 'app/(admin)/page.tsx', 'app/(shop)/page.tsx'],
    ['app/[...slug]', 'app/[...slug]/page.tsx', 'app/other/page.tsx'],
    ['*.@(js|[ct]s)', 'a.ts', 'a.rs'],
  ])('let %s match %j and not %j', (glob, inside, outside) => {
    expect([matcherOf([glob])(inside), matcherOf([glob])(outside)]).toEqual([true, false]);
  });

  it.each([
    ['infra\\prod', 'infra/prod/a.tf', 'infra/test/a.tf'],
    ['.\\infra\\**\\*.tf', 'infra/a/b.tf', 'infra/a/b.md'],
    ['infra\\**', 'infra/a', 'src/a'],
    ['\\infra\\', 'infra/a', 'src/a'],
    ['app\\[id]\\(shop)', 'app/[id]/(shop)/a', 'app/[id]/shop/a'],
    ['app/\\[id\\]/a', 'app/[id]/a', 'app/i/a'],
    ['a\\,\\ b', 'a, b/c', 'a/c'],
    ['//infra//./prod/', 'infra/prod/a', 'infra/a'],
    [' \tinfra ', 'infra/a', 'src/a'],
    ["'infra/**'", 'infra/a', 'src/a'],
    ['*.{js, ts }', 'a.ts', 'a.rs'],
    ['docs/*/My Notes/**', 'docs/a/My Notes/b', 'Notes/b'],
    ['**/* copy.js', 'a/b copy.js', 'a/b.js'],
    ['a, b.txt', 'a, b.txt', 'b.txt'],
    ['cafe\u0301/**', 'caf\u00E9/a', 'cafe/a'],
    ['caf\u00E9/**', 'cafe\u0301/a', 'cafe/a'],
    ['(admin)/a', '(admin)/a', 'admin/a'],
    ['app/(admin)/*.@(js|ts)', 'app/(admin)/a.ts', 'app/admin/a.ts'],
    ['app/(..)photo/**', 'app/(..)photo/a', 'app/..photo/a'],
    ['app/[[...slug]]/*.[jt]s', 'app/[[...slug]]/a.ts', 'app/s/a.ts'],
    ['app/[a-b]/[ab]*/*.[jt]s', 'app/[a-b]/ax/a.ts', 'app/[a-b]/c/a.ts'],
    ['[...a]/[...b]/*[0-9]', '[...a]/[...b]/c1', '[...a]/c1'],
    ['[id]/[slug]', '[id]/[slug]/a', 'id/a'],
    ['{{name}}/c++/$id', '{{name}}/c++/$id/a', 'name/c/a'],
    ['{a,b}/**', '{a,b}/c', 'c/a'],
    ['(a|b)/**', 'b/c', 'c/a'],
    ['infra/**, ', 'infra/a', 'src/a'],
    ['infra;', 'infra/a', 'src/a'],
    ['“infra/**”', 'infra/a', 'src/a'],
    ['[infra]', 'infra/a', 'src/a'],
    ['[id]', '[id]/a', 'src/a'],
    ['{infra/**}', 'infra/a', 'src/a'],
    ['{a/**,b/**}', 'a/c/d', 'c/a'],
    ['infra/**.tf', 'infra/a/b.tf', 'infra/a/b.md'],
    ['@(a)/**', 'a/c', 'c/a'],
  ])('read %j as meant', (glob, inside, outside) => {
    expect([matcherOf([glob])(inside), matcherOf([glob])(outside)]).toEqual([true, false]);
  });

  it.each([
    'a/**, b/**',
    'a/**,b',
    'a/** b/**',
    'a/; b/',
    'a\nb\n',
    'a/*.js b/*.{js,ts}',
    '[a/**, b/**]',
    '[a, b]',
    '["a/**", "b/**"]',
    "'a', 'b'",
    '[a/**, b\\*.js, My Notes]',
  ])('read %j as a list', (entry) => {
    expect(['a/x.js', 'b/x.js', 'c/x.js'].map(matcherOf([entry]))).toEqual([true, true, false]);
  });

  it.each([
    ['', false],
    ['/', true],
    ['/a/b/', true],
    ['./a', true],
    ['a/./b', false],
  ])('can be taken letter for letter: %j', (glob, matches) => {
    expect(exactMatcherOf([glob])('a/b/c')).toBe(matches);
  });

  it('take brackets for part of a name, also letter for letter', () => {
    expect(exactMatcherOf(['(a)/[...b]/*'])('(a)/[...b]/c')).toBe(true);
  });

  it('ignore case when asked to', () => {
    expect(matcherOf(['web'], { anyCase: true })('Web/a\nb')).toBe(true);
  });
});
