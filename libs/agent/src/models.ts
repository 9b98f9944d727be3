import type { Config } from '@andon/settings';

type Tiers = Partial<Record<string, string>>;

const DEFAULT_TIERS: Record<string, Tiers> = {
  codex: { 'auto-fast': 'gpt-6-luna', 'auto-standard': 'gpt-6.1-sol', 'auto-best': 'gpt-6-astra' },
  grok: { 'auto-fast': 'grok-4.7', 'auto-standard': 'grok-4.7', 'auto-best': 'grok-4.7' },
};

/** The full name of a tier's model on one executor. A name that is no tier stays as it is. */
export function modelFor(
  { models, executors }: Pick<Config, 'models' | 'executors'>,
  executor: string,
  named: string,
): string {
  const tiers: Tiers = { ...models, ...DEFAULT_TIERS[executor], ...executors[executor]?.models };
  return (Object.hasOwn(models, named) && tiers[named]) || named;
}
