import { checkLockfiles } from './lockfile-edits';

const paths = ['a.js', 'yarn.lock', 'web/bun.lock'];

describe('the lockfile guard', () => {
  it('refuses when it is given no paths', () => {
    expect(checkLockfiles({ paths: [], handEdited: [] }, []).refusal).toEqual({
      code: 'empty_diff',
      message: 'There were no paths to check for lockfiles.',
    });
  });

  it('passes lockfiles that the writer did not edit', () => {
    expect(checkLockfiles({ paths, handEdited: [] }, [])).toEqual({ guard: 'lockfiles', examined: { paths: 3 } });
  });

  it('names each hand edit that the operator has not allowed', () => {
    expect(checkLockfiles({ paths, handEdited: ['yarn.lock', 'web/bun.lock'] }, ['web/**']).refusal).toEqual({
      code: 'protected_path',
      message:
        'The writer changed lockfiles itself, and no change of dependencies calls for that: yarn.lock. ' +
        'A writer edits the manifest, or calls update_dependencies with `upgrade`. ' +
        'If the change is wanted as it is, `andon retry` takes `--allow-protected GLOB`.',
    });
  });
});
