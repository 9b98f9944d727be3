import { environmentForCli } from '../../cli/environment';

export const environmentForClaude = (env: NodeJS.ProcessEnv): NodeJS.ProcessEnv => ({
  ...environmentForCli(env, ['CLAUDE_CONFIG_DIR', 'CLAUDE_CODE_OAUTH_TOKEN', 'ANTHROPIC_BASE_URL']),
  DISABLE_TELEMETRY: '1',
  DISABLE_AUTOUPDATER: '1',
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
});
