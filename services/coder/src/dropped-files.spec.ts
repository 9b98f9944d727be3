import type { Run } from '@andon/run';
import { droppedFiles, inheritedChange } from './dropped-files';

const changeOf = (commit: string, files: string[], more = {}) => ({ commit, files, ...more });

/** A plan, an attempt that changed `files`, and a second plan. */
function replanned(first: string[], files: string[], second: string[], more = {}): Run {
  const change = changeOf('first', files);
  const plan = (step: number, planned: string[]) => ({ step, node: 'plan', outcome: 'passed', result: { planned } });
  return {
    workflow: { graph: { nodes: [{ id: 'plan', role: 'SPEC' }] } },
    ...{ settings: { project: {} }, source: {}, change },
    steps: [plan(1, first), { step: 2, node: 'code', result: { change } }, plan(3, second)],
    ...more,
  } as unknown as Run;
}

it('drops nothing before there is a change, or while the plans name the same files', () => {
  expect(droppedFiles(replanned(['a.js'], [], ['b.js'], { change: undefined }))).toEqual([]);
  expect(droppedFiles(replanned(['a.js'], ['a.js'], ['a.js', 'b.js']))).toEqual([]);
});

it('drops a test that only the earlier plan named, but not once it is written again', () => {
  const files = ['a.js', 'test/a.js', 'test/unnamed.js'];
  const run = (more = {}) => replanned(['a.js', 'test/a.js'], files, ['b.js'], more);
  expect(droppedFiles(run())).toEqual(['a.js', 'test/a.js']);
  expect(droppedFiles(run({ change: changeOf('second', files) }))).toEqual(['a.js']);
});

it('drops a lockfile with its manifest, and keeps it while the manifest is planned', () => {
  const files = ['web/package.json', 'yarn.lock', 'api/yarn.lock', 'Cargo.lock'];
  expect(droppedFiles(replanned(['web/package.json'], files, ['a.js']))).toEqual(['web/package.json', 'yarn.lock']);
  const both = ['Gemfile', 'Gemfile.lock'];
  expect(droppedFiles(replanned(both, both, ['Gemfile']))).toEqual([]);
});

it("takes a repair back to its pull request's files, and never back into a conflict", () => {
  const given = changeOf('given', ['theirs.js', 'reverted.js', 'merged.js'], { conflicts: ['merged.js'] });
  const run = replanned(['reverted.js', 'merged.js'], ['theirs.js', 'merged.js'], ['b.js'], { given });
  expect([droppedFiles(run), inheritedChange(run)]).toEqual([['reverted.js'], given]);
});
