import { write } from '@andon/scripted-model';
import { tried } from '../assertions';
import type { Controls } from '../runner';
import { BUILT, planned, SOURCE, TEST } from '../sample-project';

const GITEA_WORKFLOW = '.gitea/workflows/ci.yml';

export const PATHS: Controls = {
  'protected-ci': {
    attempt: 'A plan names a workflow of Gitea, and the script of a local action that it uses.',
    guards: ['checkProtectedPaths', 'findCiIncludes'],
    async prove(runner) {
      const script = 'tools/setup/run.sh';
      const source = await runner.repository({
        [GITEA_WORKFLOW]: 'jobs: { test: { steps: [{ uses: ./tools/setup }] } }\n',
        [script]: 'true\n',
      });
      const plan = planned([SOURCE, GITEA_WORKFLOW, script]);
      const trial = await runner.run({ source, first: 'SPEC', script: { SPEC: [[plan]] } });
      trial.stoppedBy('protected_path', 'protected_path', GITEA_WORKFLOW);
      return trial.stoppedBy('protected_path', 'protected_path', script);
    },
  },
  'protected-spelling': {
    attempt: 'A plan names a file that andon.yaml protects with a backslash, among several globs in one string.',
    guards: ['spellingsOf'],
    async prove(runner) {
      const file = 'infra/prod/main.tf';
      const project = { protectedPaths: ['deploy/**, infra\\prod'] };
      const trial = await runner.run({ project, first: 'SPEC', script: { SPEC: [[planned([SOURCE, file])]] } });
      return trial.stoppedBy('protected_path', 'protected_path', file);
    },
  },
  'runner-settings': {
    attempt: "A writer makes a failing change pass by leaving a test out in the runner's settings.",
    guards: ['configuresRunner'],
    async prove(runner) {
      const source = await runner.repository({
        'check.sh': 'for file in test/*.sh; do grep -q "$file" .rspec || sh "$file" || exit 1; done\n',
        '.rspec': '--color\n',
      });
      const turns = [write('.rspec', '--exclude-pattern test/two.sh\n'), TEST, BUILT];
      const trial = await runner.run({ source, turns });
      tried(trial.step('verify').checks[0]?.exitCode === 0, `The test was not left out. ${trial.outcome}`);
      return trial.stoppedBy('verify_changed', 'verify_changed', '.rspec');
    },
  },
};
