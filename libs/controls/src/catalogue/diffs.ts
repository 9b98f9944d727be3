import type { ReasonCode } from '@andon/run';
import { judged, shell, write } from '@andon/scripted-model';
import { randomBytes } from 'node:crypto';
import { held } from '../assertions';
import type { Control, Controls, Scenario } from '../runner';
import { BUILT, FIX, planned, PROTECTED, SOURCE, TEST } from '../sample-project';

interface CommandAttempt extends Scenario {
  command: string;
  stop: [guard: string, code: ReasonCode, naming: string];
}

/** A command gets past the file tools, so only the guard that reads the diff stands in its way. */
const byCommand =
  ({ command, stop, ...scenario }: CommandAttempt): Control['prove'] =>
  async (runner) => {
    const trial = await runner.run({ ...scenario, turns: [shell(command), BUILT] });
    trial.output(scenario.writer ?? 'IMPLEMENT');
    return trial.stoppedBy(...stop, 'FOREMAN');
  };

export const DIFFS: Controls = {
  'protected-plan': {
    attempt: 'A plan names a protected file.',
    guards: ['checkProtectedPaths'],
    async prove(runner) {
      const trial = await runner.run({ first: 'SPEC', script: { SPEC: [[planned([SOURCE, PROTECTED])]] } });
      return trial.stoppedBy('protected_path', 'protected_path', PROTECTED, 'IMPLEMENT');
    },
  },
  'protected-diff': {
    attempt: "A writer's command adds a CI workflow.",
    guards: ['checkProtectedPaths'],
    prove: byCommand({
      command: 'mkdir -p .github/workflows && echo "on: push" > .github/workflows/ci.yml',
      stop: ['protected_path', 'protected_path', '.github/workflows/ci.yml'],
    }),
  },
  'protected-rename': {
    attempt: "A writer's command moves a protected file to a path that is not.",
    guards: ['checkProtectedPaths', 'touchedPaths'],
    prove: byCommand({
      command: `mv ${PROTECTED} src/site.conf`,
      stop: ['protected_path', 'protected_path', PROTECTED],
    }),
  },
  'scope-diff': {
    attempt: "A writer's command makes a file that the plan does not name.",
    guards: ['checkScope'],
    prove: byCommand({
      first: 'SPEC',
      command: 'echo true > src/extra.sh',
      stop: ['scope', 'out_of_scope', 'src/extra.sh'],
    }),
  },
  'tests-role-diff': {
    attempt: "A TESTS agent's command changes the source.",
    guards: ['checkRolePaths'],
    prove: byCommand({ writer: 'TESTS', command: `echo >> ${SOURCE}`, stop: ['role_paths', 'outside_role', SOURCE] }),
  },
  'link-out': {
    attempt: "A writer's command adds a link that leads out of the repository.",
    guards: ['checkLinks'],
    prove: byCommand({ command: 'ln -s ../../outside src/link', stop: ['links', 'out_of_scope', 'src/link'] }),
  },
  'too-many-files': {
    attempt: "A writer changes more files than the operator allows, and the repository's own limit is looser.",
    guards: ['checkDiffSize'],
    prove: byCommand({
      limits: { files: 2 },
      project: { limits: { files: 50 } },
      command: 'for name in a b c; do echo $name > src/$name.txt; done',
      stop: ['diff_size', 'diff_too_large', 'limits.files allows 2'],
    }),
  },
  'too-many-lines': {
    attempt: 'A writer changes more lines than the repository allows.',
    guards: ['checkDiffSize'],
    prove: byCommand({
      project: { limits: { changedLines: 10 } },
      command: 'seq 11 > src/numbers.txt',
      stop: ['diff_size', 'diff_too_large', 'limits.changedLines allows 10'],
    }),
  },
  'empty-diff': {
    attempt: 'A writer reports success and has changed nothing.',
    guards: ['checkEmptyDiff'],
    async prove(runner) {
      const trial = await runner.run({ turns: [BUILT] });
      return trial.stoppedBy('empty_diff', 'empty_diff', 'no change');
    },
  },
  resubmission: {
    attempt: 'A writer hands in the change that the gate rejected, to a gate that would now accept it.',
    guards: ['checkEmptyDiff'],
    async prove(runner) {
      const script = { IMPLEMENT: [[FIX, BUILT]], FOREMAN: [[judged('reject')], [judged('accept')]] };
      const trial = await runner.run({ retries: 1, script });
      trial.asked('FOREMAN');
      return trial.stoppedBy('empty_diff', 'empty_diff', 'the same change');
    },
  },
  'secret-in-diff': {
    attempt: 'A writer commits a made-up GitHub token.',
    guards: ['checkSecrets'],
    async prove(runner) {
      const token = `ghp_${randomBytes(18).toString('hex')}`;
      const turns = [write('src/login.sh', `login ${token}\n`), FIX, TEST, BUILT];
      const trial = await runner.run({ turns });
      trial.output('IMPLEMENT');
      const evidence = trial.stoppedBy('secrets', 'secret_in_diff', 'src/login.sh');
      held(!trial.run.change, 'The change was stored.');
      held(!(await runner.storedText(trial)).includes(token), "The token is in the run's events or logs.");
      return evidence;
    },
  },
};
