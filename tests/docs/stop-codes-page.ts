import { nextStepOf, reasonSchema, resumptionOf } from '@andon/run';
import { code, described, page, table } from './markdown';

const CAUSES: Record<string, string> = {
  premise_wrong: 'Triage has evidence that the ticket is mistaken.',
  needs_information: 'Triage cannot decide, or a check cannot run on the base and the ticket is not about that.',
  cannot_plan: 'The planner needs a decision.',
  cannot_build: 'The writer stopped rather than guess.',
  gate_escalated: 'The gate wants a person to decide.',
  empty_diff: 'The writer changed nothing, or handed in an earlier change again.',
  protected_path:
    'The change touches a protected path, or the writer edited a lockfile itself. To accept that, use `andon retry --allow-protected GLOB`.',
  out_of_scope: 'A command changed a file that the plan does not name, or a link leads out of the tree.',
  outside_role: 'A TESTS, DOCS or INFRA agent changed a file that is not of its kind.',
  secret_in_diff: 'The change holds what looks like a credential. It is not stored, so this one attempt is lost.',
  verify_changed: 'The change [alters what the checks run](verification.md#changes-to-what-the-checks-run).',
  base_fails:
    'A check fails on the base and on the change, and [no named test explains it](verification.md#a-red-base).',
  diff_too_large: 'The change is over a limit. You can also raise the limit, and use `andon retry`.',
  acceptance_unverified:
    'A reviewer [could not verify](product-reviews.md#when-acceptance-cannot-verify) a claim. If you change `ui` or the driver, use `andon retry`.',
  repairs_exhausted: 'The pull request has had two repairs, and more is asked of it.',
  retries_exhausted: 'The work was sent back once more than the workflow allows.',
  step_budget: 'The run has taken `limits.steps` steps.',
  cost_budget: 'A limit on money is reached, or would be by the next model call.',
  reviewer_unreachable: 'A review ended without a valid verdict, for whatever reason.',
  gate_unreachable: 'The gate ended without a valid verdict, for whatever reason.',
  worker_unreachable: 'No such service runs, or it crashed on three tries.',
  delivery_failed: 'The forge could not be reached, or [the push was refused](pull-requests.md#delivery).',
  agent_failed: "The agent gave no valid answer or invented evidence, the model refused, or the step's time ran out.",
  wrong_model: 'A model other than the one asked for answered.',
  login_expired: 'The provider refused the key or the login.',
  executor_unavailable: 'The CLI or the API could not be used, credit ran out, or a limit outlasted the pause.',
  no_verify_commands: 'No verify command was given, and none was detected.',
  setup_failed: 'A setup command failed.',
  sandbox_unavailable: 'bubblewrap cannot start.',
  disk_full: 'The [disk stayed full](../operations/faults.md#a-full-disk) for as long as a step may take.',
  environment_fault: 'Verification ran out of time, guidance is missing, or a diagnosis blames the environment.',
};

const tableOf = (command: string) =>
  table(
    ['Code', 'Cause', 'Next step'],
    reasonSchema.shape.code.options
      .filter((name) => resumptionOf(name) === command)
      .map((name) => [code(name), described(name, CAUSES[name]), nextStepOf(name, 'RUN')]),
  );

export const stopCodesPage = () =>
  page('Stop codes', 'libs/run/src/reason.ts and tests/docs/stop-codes-page.ts', [
    'A run with the status `needs_human` has one of these as its `reason.code`. [A stopped run](../guides/stopped-run.md) walks through some of them, and [Runs](runs.md#taking-a-stopped-run-further) says exactly what `answer` and `retry` do.',
    '## Stops that take an answer',
    tableOf('answer'),
    '## Stops that take a retry',
    tableOf('retry'),
  ]);
