import { z } from 'zod';
import { hashSchema } from './primitives';

export type Resumption = 'answer' | 'retry';

const REDIRECT = 'Tell the writer what to do instead';
const RAISE = 'Raise the limit in config.yaml';

/** For each reason to stop: the command that takes the run further, and what a person does first. */
const REMEDIES = {
  premise_wrong: ['answer', 'If the ticket is right after all, say why'],
  needs_information: ['answer', 'Give what is missing'],
  cannot_plan: ['answer', 'Settle the question'],
  cannot_build: ['answer', 'Settle the question'],
  gate_escalated: ['answer', 'Read the diff and tell the gate what you decide'],
  acceptance_unverified: ['answer', 'Tell the reviewer how to check it'],
  empty_diff: ['answer', 'Tell the writer what to change'],
  protected_path: ['answer', REDIRECT],
  out_of_scope: ['answer', REDIRECT],
  outside_role: ['answer', REDIRECT],
  secret_in_diff: ['answer', REDIRECT],
  verify_changed: [
    'answer',
    'Read the diff. Add `--allow` if you consent to it, or else tell the writer what to do instead,',
  ],
  base_fails: [
    'answer',
    'Fix the check, or give it a `report` in andon.yaml, and use `andon retry`. Or have the writer fix it',
  ],
  diff_too_large: ['answer', REDIRECT],
  retries_exhausted: ['answer', 'To grant one more attempt, give it a direction'],
  repairs_exhausted: ['answer', 'Take the branch over. Or grant one more repair, and give it a direction'],
  step_budget: ['retry', RAISE],
  cost_budget: ['retry', RAISE],
  reviewer_unreachable: ['retry', 'Fix the cause'],
  gate_unreachable: ['retry', 'Fix the cause'],
  worker_unreachable: ['retry', 'See that `andon status` lists the service'],
  delivery_failed: ['retry', 'The reviewed commit is kept. Fix the cause'],
  agent_failed: ['retry', 'Read `andon logs` for the cause'],
  wrong_model: ['retry', 'Check `models` in config.yaml and any gateway in between'],
  login_expired: ['retry', 'Sign in again or renew the key'],
  executor_unavailable: ['retry', 'Fix the cause, or what `andon doctor` reports'],
  no_verify_commands: ['retry', 'List the commands that check this project under `verify` in andon.yaml'],
  setup_failed: ['retry', 'Fix the cause, or list working commands under `setup` in andon.yaml'],
  sandbox_unavailable: ['retry', 'Fix what `andon doctor` reports'],
  disk_full: ['retry', 'Make room on the disk'],
  environment_fault: ['retry', 'Fix the cause'],
} as const satisfies Record<string, readonly [Resumption, string]>;

export type ReasonCode = keyof typeof REMEDIES;

export const reasonSchema = z.object({
  code: z.enum(Object.keys(REMEDIES) as ReasonCode[]),
  /** Written by code. An agent's words and a command's output go in the report `detail`, which can be purged. */
  message: z.string().min(1),
  detail: hashSchema.optional(),
  /** What a person consents to with `answer --allow`. */
  subject: hashSchema.optional(),
});
export type Reason = z.infer<typeof reasonSchema>;

export const remedyOf = (code: ReasonCode): string => REMEDIES[code][1];
export const resumptionOf = (code: ReasonCode): Resumption => REMEDIES[code][0];

/** A refusal of the change that other settings may lift, so that `retry` serves it as well as `answer`. */
export const isLiftedBySettings = (code: ReasonCode): boolean =>
  code === 'protected_path' || code === 'diff_too_large' || code === 'base_fails';

export function nextStepOf(code: ReasonCode, runId: string): string {
  const remedy = remedyOf(code);
  return resumptionOf(code) === 'answer'
    ? `${remedy} with \`andon answer ${runId} "…"\`.`
    : `${remedy}, then run \`andon retry ${runId}\`.`;
}
