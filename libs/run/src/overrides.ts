import type { RunSettings } from './run-settings';

/** The most that a person has allowed this run, beside the limit of config.yaml. */
export function costCapOf({ overrides, limits }: RunSettings): number | undefined {
  if (!overrides) return undefined;
  // Release 0.1.0 recorded that a run had overrides, but kept its cap only as the limit.
  return overrides.runCostUsd === undefined ? limits.runCostUsd : (overrides.runCostUsd ?? undefined);
}

/** What a run was started with, for its retries and for the repairs of its pull request. */
export const overridesOf = (
  settings: RunSettings,
): (Omit<NonNullable<RunSettings['overrides']>, 'runCostUsd'> & { runCostUsd?: number }) | undefined =>
  settings.overrides && { ...settings.overrides, runCostUsd: costCapOf(settings) };
