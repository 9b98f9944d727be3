import { locateChromium } from '@andon/browser';
import { EXTENSIONS, type MediaType } from '@andon/browser/evidence';
import type { Api } from '@andon/client';
import { installPrograms } from '@andon/embedded';
import { EXIT, homeOf, messageOf, Refusal } from '@andon/home';
import { loadConfig } from '@andon/library';
import type { RunView } from '@andon/protocol';
import { nextStepOf, reasonSchema } from '@andon/run';
import { type Script, startScriptedModel, type Turn } from '@andon/scripted-model';
import { type Config, configSchema } from '@andon/settings';
import { withTemporaryStack } from '@andon/temporary-stack';
import { mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { CSV_EXAMPLE } from './csv-example';
import type { Example } from './example';
import { UI_EXAMPLE } from './ui-example';

export const EXAMPLES = { csv: CSV_EXAMPLE, ui: UI_EXAMPLE };

const FREE = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

interface DemoOptions extends Pick<Config, 'browser'> {
  example: Example;
  /** Slows each turn, so that a person can watch. */
  turnDelayMs: number;
  signal: AbortSignal;
}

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

function slowed(script: Script, delayMs: number): Script {
  const slow = (turns: Turn[]): Turn[] => turns.map((turn) => ({ ...turn, delayMs }));
  return Object.fromEntries(Object.entries(script).map(([role, conversations]) => [role, conversations.map(slow)]));
}

/** Starts the example's run on a temporary stack, with a model that plays its script and costs nothing. */
export async function withDemoRun<T>(options: DemoOptions, follow: (api: Api, run: RunView) => Promise<T>): Promise<T> {
  const { example, turnDelayMs, browser, signal } = options;
  const model = await startScriptedModel(slowed(example.script, turnDelayMs));
  const prices = Object.fromEntries(Object.values(configSchema.parse({}).models).map((name) => [name, FREE]));
  try {
    return await withTemporaryStack(
      { name: 'demo', modelUrl: model.url, config: { prices, browser } },
      async (stack) => {
        const base = await stack.upload(await stack.createRepository('shop', example.files));
        signal.throwIfAborted();
        return follow(stack.api, await stack.api.start({ ticket: example.ticket, ...base }));
      },
    );
  } catch (error) {
    throw signal.aborted ? signal.reason : error;
  } finally {
    await model.close();
  }
}

/** Copies a run's evidence to a folder that outlasts the demo, and gives that folder. */
async function savePictures(api: Api, { steps }: RunView): Promise<string | undefined> {
  const pictures = steps.flatMap(({ attempt, evidence }) => evidence.map((picture) => ({ ...picture, attempt })));
  if (pictures.length === 0) return undefined;
  const folder = await mkdtemp(join(tmpdir(), 'andon-screenshots-'));
  for (const { attempt, of, kind, label, mediaType, artifact } of pictures) {
    const subject = kind === 'recording' ? kind : label.match(/\w+/g)?.join('-').toLowerCase();
    const name = `attempt-${attempt}-${subject ?? (of === 'base' ? 'before' : 'after')}`;
    await writeFile(join(folder, `${name}.${EXTENSIONS[mediaType as MediaType]}`), api.read(artifact));
  }
  return folder;
}

/** Takes what a run that has ended leaves, before its stack is removed. */
export async function finishDemo(api: Api, run: RunView): Promise<{ diff: string; pictures?: string }> {
  if (run.status === 'ready' && run.change)
    return { diff: await text(api.read(run.change.diff)), pictures: await savePictures(api, run) };
  // The demo's home is about to go, so the reason's next step would not work.
  const { code, message = `It is ${run.status}.` } = run.reason ?? {};
  const known = reasonSchema.shape.code.safeParse(code).data;
  const cause = known ? message.replace(nextStepOf(known, run.id), '').trim() : message;
  throw new Refusal(
    'demo_failed',
    `The demo's run stopped. ${cause}\n\`andon doctor\` checks this machine.`,
    EXIT.failed,
  );
}
