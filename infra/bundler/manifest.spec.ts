import { packageRoot } from '@andon/home';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

// npm does not add a new dependency to this list, and installing from git can fail when one is left out.
it('packs every dependency with Andon', () => {
  const { dependencies, bundleDependencies } = JSON.parse(readFileSync(join(packageRoot, 'package.json'), 'utf8'));
  expect(bundleDependencies.toSorted()).toEqual(Object.keys(dependencies).sort());
});
