import type { Api } from '@andon/client';
import { type Script, startScriptedModel, type Turn } from '@andon/scripted-model';
import { type Config, configSchema } from '@andon/settings';
import { onStage as onBareStage } from '../stage/stage';
import type { Example } from './examples';

export interface Stage {
  api: Api;
  repository: string;
  cacheDir: string;
}

const FREE = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

export interface Staging extends Pick<Config, 'browser'> {
  example: Example;
  /** Slows each turn, so that a person can watch. */
  turnDelayMs: number;
}

function slowed(script: Script, delayMs: number): Script {
  const slow = (turns: Turn[]): Turn[] => turns.map((turn) => ({ ...turn, delayMs }));
  return Object.fromEntries(Object.entries(script).map(([role, conversations]) => [role, conversations.map(slow)]));
}

/** A stage with the example's repository, and a model that plays its script and costs nothing. */
export async function onStage<T>(
  { example, turnDelayMs, browser }: Staging,
  play: (stage: Stage) => Promise<T>,
): Promise<T> {
  const model = await startScriptedModel(slowed(example.script, turnDelayMs));
  const prices = Object.fromEntries(Object.values(configSchema.parse({}).models).map((name) => [name, FREE]));
  try {
    return await onBareStage({ name: 'demo', modelUrl: model.url, config: { prices, browser } }, async (stage) =>
      play({ api: stage.api, repository: await stage.repository('shop', example.files), cacheDir: stage.home.cache }),
    );
  } finally {
    await model.close();
  }
}
