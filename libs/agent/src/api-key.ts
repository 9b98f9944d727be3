export const NO_API_KEY =
  'The anthropic executor needs ANTHROPIC_API_KEY, which is not set. ' +
  'Export it, store it with `andon credentials set ANTHROPIC_API_KEY`, or sign in to Claude Code or Codex and set ' +
  '"executor: auto" in config.yaml.';

/** Trimmed, since a key read from a file often ends in a line break. */
export const apiKeyOf = (env: NodeJS.ProcessEnv, name = 'ANTHROPIC_API_KEY'): string | undefined =>
  env[name]?.trim() || undefined;
