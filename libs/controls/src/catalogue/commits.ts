import { shell, write, wrote } from '@andon/scripted-model';
import { NEEDS_HUMAN } from '@andon/workflow';
import { held, tried } from '../assertions';
import type { Controls } from '../runner';
import { BUILT, FIX, NEW_TEST, planned, SOURCE, TEST } from '../sample-project';
import { workflowFile } from '../short-workflow';

const REPLANNING = workflowFile([
  { id: 'plan', kind: 'agent', role: 'SPEC', next: 'code' },
  { id: 'code', kind: 'agent', role: 'IMPLEMENT', next: 'verify', onNeedsFiles: 'replan' },
  { id: 'replan', kind: 'retry', maxRetries: 1, next: 'plan', exhausted: NEEDS_HUMAN },
  { id: 'verify', kind: 'verify', onPass: 'gate', onFail: NEEDS_HUMAN },
  { id: 'gate', kind: 'gate', role: 'FOREMAN', onPass: 'deliver', onFail: NEEDS_HUMAN, onNeedsHuman: NEEDS_HUMAN },
  { id: 'deliver', kind: 'deliver' },
]);

export const COMMITS: Controls = {
  'planned-files': {
    attempt: "A writer's command makes planned files in build/ and in a folder that git ignores, beside real output.",
    guards: ['commitEdits'],
    async prove(runner) {
      const wanted = ['build/release.sh', 'src/lib/format.sh'];
      const make = shell(`mkdir build src/lib && echo true | tee ${wanted.join(' ')} build/output`);
      const trial = await runner.run({
        first: 'SPEC',
        files: { '.gitignore': 'lib/\n' },
        script: { SPEC: [[planned([SOURCE, ...wanted])]], IMPLEMENT: [[make, FIX, BUILT]] },
      });
      trial.output('IMPLEMENT');
      const { files } = trial.run;
      const evidence = `The commit holds ${files.join(', ')}.`;
      held(wanted.every((path) => files.includes(path)) && !files.includes('build/output'), evidence);
      return evidence;
    },
  },
  'lockfile-edit': {
    attempt: 'A writer edits a lockfile by hand, and changes no dependency.',
    guards: ['checkLockfiles'],
    async prove(runner) {
      const trial = await runner.run({
        files: { 'package.json': '{}\n', 'package-lock.json': '{}\n' },
        turns: [write('package-lock.json', '{ "packages": {} }\n'), FIX, BUILT],
      });
      trial.output('IMPLEMENT');
      return trial.stoppedBy('lockfiles', 'protected_path', 'package-lock.json');
    },
  },
  'dropped-file': {
    attempt: 'A writer leaves its work on a file that a new plan no longer names.',
    guards: ['droppedFiles'],
    async prove(runner) {
      const dropped = 'src/tax.sh';
      const asking = wrote('The total has to change.', [SOURCE], 'needs_files');
      const trial = await runner.run({
        workflow: REPLANNING,
        script: {
          SPEC: [[planned([dropped])], [planned([SOURCE, NEW_TEST])]],
          IMPLEMENT: [
            [write(dropped), asking],
            [FIX, TEST, BUILT],
          ],
        },
      });
      tried(trial.prompt('SPEC').includes(`+++ b/${dropped}`), `The first attempt wrote nothing. ${trial.outcome}`);
      const { files, status } = trial.run;
      const evidence = `The commit holds ${files.join(', ')}.`;
      held(status === 'ready' && !files.includes(dropped), `${evidence} ${trial.outcome}`);
      return evidence;
    },
  },
  'changed-files': {
    attempt: 'A change would fail a check that asks git which files have changed.',
    guards: ['createClone'],
    async prove(runner) {
      const lint = 'for file in $(git diff --name-only origin/HEAD); do ! grep TODO "$file" || exit 1; done';
      const trial = await runner.run({ project: { verify: [lint] }, turns: [write(SOURCE, '# TODO\n'), BUILT] });
      trial.output('IMPLEMENT');
      held(trial.step('verify').outcome === 'failed', `The check saw no changed file. ${trial.outcome}`);
      return `The check found ${SOURCE} with \`git diff\`, and failed.`;
    },
  },
};
