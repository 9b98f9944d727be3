export const API_KEY = 'ANTHROPIC_API_KEY';

export const NO_API_KEY =
  `The anthropic executor needs ${API_KEY}, which is not set. Export it, store it with ` +
  `\`andon credentials set ${API_KEY}\`, or sign in to Claude Code or Codex and set "executor: auto" in config.yaml.`;
