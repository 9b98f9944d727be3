import { createSandbox } from '@andon/sandbox';
import { browserSettingsSchema, type Config } from '@andon/settings';
import type { Exec } from './product';
import { launchBrowser } from './web-product';

/** Starts the browser as a review would, and gives its version. Throws a `ProductFault` if it cannot. */
export async function checkBrowser(
  config: Pick<Config, 'browser' | 'sandbox'>,
  env: NodeJS.ProcessEnv,
): Promise<string> {
  const { program, answerSeconds } = browserSettingsSchema.parse(config.browser ?? {});
  const sandbox = createSandbox({ hostEnv: env, settings: config.sandbox });
  const exec: Exec = (command) => sandbox.run(command, { mounts: [] });
  const answerMs = answerSeconds * 1000;
  const options = { program, env, launchMs: answerMs, answerMs, timeoutMs: 2 * answerMs };
  const [runner, { version }] = await launchBrowser(exec, options);
  await runner.close();
  return version;
}
