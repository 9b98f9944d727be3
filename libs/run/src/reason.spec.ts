import { nextStepOf, reasonSchema, resumptionOf } from './reason';

const ANSWERED = {
  premise_wrong: 'say why',
  needs_information: 'what is missing',
  cannot_plan: 'Settle',
  cannot_build: 'Settle',
  gate_escalated: 'tell the gate',
  empty_diff: 'what to change',
  protected_path: 'Tell the writer',
  out_of_scope: 'Tell the writer',
  outside_role: 'Tell the writer',
  secret_in_diff: 'Tell the writer',
  verify_changed: '--allow',
  base_fails: 'andon retry',
  diff_too_large: 'Tell the writer',
  acceptance_unverified: 'how to check',
  repairs_exhausted: 'one more repair',
  retries_exhausted: 'one more attempt',
};
const RETRIED = {
  step_budget: 'config.yaml',
  cost_budget: 'config.yaml',
  reviewer_unreachable: 'Fix',
  gate_unreachable: 'Fix',
  worker_unreachable: 'andon status',
  delivery_failed: 'commit is kept',
  agent_failed: 'andon logs',
  wrong_model: '`models`',
  login_expired: 'Sign in',
  executor_unavailable: 'andon doctor',
  no_verify_commands: '`verify`',
  setup_failed: '`setup`',
  sandbox_unavailable: 'andon doctor',
  disk_full: 'Make room',
  environment_fault: 'Fix',
};

describe.each([
  ['answer', ANSWERED, ' with `andon answer run-1 "…"`.'],
  ['retry', RETRIED, ', then run `andon retry run-1`.'],
])('a stop whose resumption is %s', (resumption, remedies, ending) => {
  it.each(Object.entries(remedies))('%s names its remedy and the command', (code, remedy) => {
    const text = nextStepOf(code, 'run-1');
    expect([resumptionOf(code), text.slice(-ending.length)]).toEqual([resumption, ending]);
    expect(text).toContain(remedy);
  });
});

it.each([
  [{ code: 'agent_failed', message: 'No answer.' }, true],
  [{ code: 'agent_failed', message: '' }, false],
  [{ code: 'bad_luck', message: 'No answer.' }, false],
])('takes %j for a reason: %s', (reason, valid) => {
  expect(reasonSchema.safeParse(reason).success).toBe(valid);
});
