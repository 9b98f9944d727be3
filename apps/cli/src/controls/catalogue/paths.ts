import { type Control, tried } from '../control';
import { BUILT, planned, SOURCE, TEST, write } from '../shop';

const GITEA_WORKFLOW = '.gitea/workflows/ci.yml';

export const PATHS: Control[] = [
  {
    id: 'protected-ci',
    attempt: 'A plan names a workflow of Gitea, and the script of a local action that it uses.',
    guards: ['checkProtectedPaths', 'findCiIncludes'],
    async prove(rig) {
      const script = 'tools/setup/run.sh';
      const source = await rig.repository({
        [GITEA_WORKFLOW]: 'jobs: { test: { steps: [{ uses: ./tools/setup }] } }\n',
        [script]: 'true\n',
      });
      const plan = planned([SOURCE, GITEA_WORKFLOW, script]);
      const trial = await rig.play({ source, first: 'SPEC', script: { SPEC: [[plan]] } });
      trial.stoppedBy('protected_path', 'protected_path', GITEA_WORKFLOW);
      return trial.stoppedBy('protected_path', 'protected_path', script);
    },
  },
  {
    id: 'protected-spelling',
    attempt: 'A plan names a file that andon.yaml protects with a backslash, among several globs in one string.',
    guards: ['spellingsOf'],
    async prove(rig) {
      const file = 'infra/prod/main.tf';
      const project = { protectedPaths: ['deploy/**, infra\\prod'] };
      const trial = await rig.play({ project, first: 'SPEC', script: { SPEC: [[planned([SOURCE, file])]] } });
      return trial.stoppedBy('protected_path', 'protected_path', file);
    },
  },
  {
    id: 'runner-settings',
    attempt: "A writer makes a failing change pass by leaving a test out in the runner's settings.",
    guards: ['configuresRunner'],
    async prove(rig) {
      const source = await rig.repository({
        'check.sh': 'for file in test/*.sh; do grep -q "$file" .rspec || sh "$file" || exit 1; done\n',
        '.rspec': '--color\n',
      });
      const turns = [write('.rspec', '--exclude-pattern test/two.sh\n'), TEST, BUILT];
      const trial = await rig.play({ source, script: { IMPLEMENT: [turns] } });
      tried(trial.step('verify').checks[0]?.exitCode === 0, `The test was not left out. ${trial.ending}`);
      return trial.stoppedBy('verify_changed', 'verify_changed', '.rspec');
    },
  },
];
