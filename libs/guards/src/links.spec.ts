import { changed } from '../test/changed-file';
import { checkLinks } from './links';

const link = (path: string, linkTarget: string) => changed(path, [], { linkTarget });

describe('the link guard', () => {
  it('refuses when it is given no files', () => {
    expect(checkLinks([]).refusal).toEqual({
      code: 'out_of_scope',
      message: 'There were no files to check for links.',
    });
  });

  it.each(['c', './c', 'c/d/', '..', '../../c', './../c', '.gitignore', '.env.example'])(
    'passes a link from a/b to %s',
    (target) => {
      expect(checkLinks([changed('plain'), link('a/b/link', target)])).toEqual({
        guard: 'links',
        examined: { files: 2, links: 1 },
      });
    },
  );

  it.each(['/etc/passwd', '../../..', '../../../c', 'c/..', '../c/../d', '../../.git/config', '.GIT', '../.env'])(
    'refuses a link from a/b to %s',
    (target) => {
      expect(checkLinks([link('fine', 'c'), link('a/b/link', target)]).refusal).toEqual({
        code: 'out_of_scope',
        message: "The change has links that may lead out of the project's files: a/b/link.",
      });
    },
  );
});
