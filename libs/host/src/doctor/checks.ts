import { Refusal } from '@andon/home';
import type { FullConfig } from '@andon/library';
import type { Config } from '@andon/settings';

export interface CheckResult {
  name: string;
  ok: boolean;
  /** Not ok, but Andon may do without it, so it fails nothing. */
  optional?: boolean;
  /** What was found, or the cause and the remedy. */
  detail: string;
}

export async function sandboxCheck(): Promise<CheckResult> {
  const { checkSandbox } = await import('@andon/sandbox');
  const result = await checkSandbox();
  return { name: 'sandbox', ok: result.ok, detail: result.ok ? result.description : result.message };
}

export async function executorCheck(
  config: Config,
  env: NodeJS.ProcessEnv,
  mayHaveStoredKey = false,
): Promise<CheckResult> {
  const choice = await (await import('@andon/agent/executors')).chooseExecutor(config.executor, env, config);
  const detail = choice.ok ? `${choice.name} (its credentials are first tried by a run)` : choice.message;
  if (choice.ok || !choice.lacksKey || !mayHaveStoredKey) return { name: 'executor', ok: choice.ok, detail };
  const hint = 'A key may be stored: see `andon credentials list`.';
  return { name: 'executor', ok: false, optional: true, detail: `${detail} ${hint}` };
}

export const programChecks = async (use: { delivers: boolean }): Promise<CheckResult[]> =>
  (await import('@andon/embedded')).checkPrograms(use);

export const gitUseOf = ({ projects }: FullConfig): { delivers: boolean } => ({
  delivers: Object.values(projects).some(({ delivery }) => delivery),
});

/** Refuses a git that would fail only after the models have been paid. */
export async function requireGit(use: { delivers: boolean }): Promise<void> {
  const { ok, detail } = await (await import('@andon/embedded')).checkGit(use);
  if (!ok) throw new Refusal('machine_unfit', detail);
}

/** Refuses a machine on which Andon's own servers or the sandbox cannot run. */
export async function requireMachine(): Promise<void> {
  const results = (await Promise.all([programChecks({ delivers: false }), sandboxCheck()])).flat();
  const problems = results.filter(({ ok }) => !ok).map(({ detail }) => detail);
  if (problems.length > 0) throw new Refusal('machine_unfit', problems.join('\n'));
}
