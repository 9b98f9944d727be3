import { configSchema, quote, suggest } from '@andon/settings';

const MODEL_TIERS = Object.keys(configSchema.shape.models.unwrap().shape);

/** Warp's tiers, and Claude Code's short names. */
const ALIASES = new Map([
  ['auto', 'auto-standard'],
  ['auto-open', 'auto-standard'],
  ['auto-efficient', 'auto-fast'],
  ['auto-genius', 'auto-best'],
  ['haiku', 'auto-fast'],
  ['sonnet', 'auto-standard'],
  ['opus', 'auto-best'],
]);

/** Andon's name for a model. Warp writes `claude-4-5-haiku` for the API's `claude-haiku-4-5`. */
export const modelNamed = (name: string): string =>
  ALIASES.get(name) ?? name.replace(/^claude-([4-9](?:-\d)?)-(haiku|sonnet|opus)$/, 'claude-$2-$1');

export const misspeltTier = (model: string): string | undefined =>
  /^auto\b/i.test(model) && !MODEL_TIERS.includes(model)
    ? `There is no model tier ${quote(model)}. ${suggest(model, MODEL_TIERS)}`
    : undefined;
