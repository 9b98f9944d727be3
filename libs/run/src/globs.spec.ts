import { matcherOf } from './globs';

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

  it('ignore case when asked to', () => {
    expect(matcherOf(['web'], { anyCase: true })('Web/a\nb')).toBe(true);
  });
});
