import type { Api } from '@andon/client';
import { execa } from 'execa';
import { note } from '../terminal/output';

/** Shows a run in the person's browser. A link works once, so the one that is printed is a second. */
export async function openConsole(api: Api, runId: string): Promise<void> {
  const [opened, printed] = await Promise.all([api.signInLink(`/runs/${runId}`), api.signInLink(`/runs/${runId}`)]);
  note(`\nOpening the console. If no browser appears, open this link:\n  ${printed.url}\n`);
  const opener = process.env.BROWSER || (process.env.WSL_DISTRO_NAME ? 'wslview' : 'xdg-open');
  // The browser outlives the demo, and a machine without one still has the link.
  execa(opener, [opened.url], { detached: true, stdio: 'ignore', cleanup: false, reject: false }).unref();
}
