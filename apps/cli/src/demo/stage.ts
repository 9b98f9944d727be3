import { startScriptedModel } from '@andon/scripted-model';
import { configSchema } from '@andon/settings';
import type { Api } from '../api/client';
import { onStage as onBareStage } from '../stage/stage';
import { FILES } from './example';
import { scriptWith } from './script';

export interface Stage {
  api: Api;
  repository: string;
  cacheDir: string;
}

const FREE = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

/** A stage with the example's repository, and a model that plays its script and costs nothing. */
export async function onStage<T>(turnDelayMs: number, play: (stage: Stage) => Promise<T>): Promise<T> {
  const model = await startScriptedModel(scriptWith(turnDelayMs));
  const prices = Object.fromEntries(Object.values(configSchema.parse({}).models).map((name) => [name, FREE]));
  try {
    return await onBareStage({ name: 'demo', modelUrl: model.url, config: { prices } }, async (stage) =>
      play({ api: stage.api, repository: await stage.repository('shop', FILES), cacheDir: stage.home.cache }),
    );
  } finally {
    await model.close();
  }
}
