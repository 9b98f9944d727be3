export const NO_API_KEY =
  'The anthropic executor needs ANTHROPIC_API_KEY, which is not set. ' +
  'Export it, or sign in to Claude Code and set "executor: auto" in config.yaml.';

/** Trimmed, since a key read from a file often ends in a line break. */
export const apiKeyOf = (env: NodeJS.ProcessEnv): string | undefined => env.ANTHROPIC_API_KEY?.trim() || undefined;
