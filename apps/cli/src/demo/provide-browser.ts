import { locateChromium } from '@andon/browser';
import { installPrograms } from '@andon/embedded';
import { homeOf, messageOf, Refusal } from '@andon/home';
import { loadConfig } from '@andon/library';
import type { Config } from '@andon/settings';

/** Unpacks Chromium where there is none. Gives the user's browser settings, the only ones that a demo takes. */
export async function provideBrowser(): Promise<Config['browser']> {
  const config = await loadConfig(homeOf(process.env));
  const browser = config.ok ? config.value.browser : undefined;
  if (browser?.program || locateChromium(undefined, process.env)) return browser;
  await installPrograms().catch((error: unknown) => {
    throw new Refusal('machine_unfit', `This demo needs Chromium. ${messageOf(error)}`);
  });
  return browser;
}
