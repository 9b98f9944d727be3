import { checkBrowser, locateChromium, ProductFault } from '@andon/browser';
import { messageOf } from '@andon/home';
import type { Config } from '@andon/settings';
import type { CheckResult } from './checks';

const MOST_LOG_CHARACTERS = 1500;

/** Only reviews of an interface need a browser, so having none fails nothing. Having one that does not work does. */
export async function browserCheck(config: Config, env: NodeJS.ProcessEnv): Promise<CheckResult> {
  const name = 'browser';
  try {
    return { name, ok: true, detail: `Chromium ${await checkBrowser(config, env)}, which starts in the sandbox` };
  } catch (error) {
    const log = error instanceof ProductFault ? error.log.slice(-MOST_LOG_CHARACTERS) : '';
    const detail = `${messageOf(error).replace(' `andon doctor` tries it.', '')}\n${log}`.trim();
    if (config.browser?.program || locateChromium(undefined, env)) return { name, ok: false, detail };
    return { name, ok: false, optional: true, detail: `${detail} Until then, a review of a web page stops its run.` };
  }
}
