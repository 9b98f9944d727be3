// The program that runs in a review's sandbox. It is built as dist/browser-runner.js, and has only Node's modules,
// playwright-core and axe-core to import.
import { createInterface } from 'node:readline';
import type { Kind, Requests, Sent } from '../messages';
import { App } from './app';
import { Browser } from './browser';

const app = new App();
let browser: Browser;

const HANDLERS: { [K in Kind]: (request: Requests[K]) => Promise<Sent<K>> } = {
  hello: () => Promise.resolve({}),
  async launch(request) {
    browser = await Browser.launch(request, app);
    return browser.describe();
  },
  start: (request) => app.start(request),
  call: (request) => browser.call(request),
  revisit: (request) => browser.revisit(request),
  finish: async () => ({
    crashLog: !app.exit?.code && (await app.isListening()) ? undefined : app.log,
    ...(await browser.recording()),
  }),
};

async function answer<K extends Kind>({ kind, request }: { kind: K; request: Requests[K] }): Promise<object> {
  try {
    return { reply: await HANDLERS[kind](request) };
  } catch (error) {
    return { error: String(error) };
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  process.stdout.write(`${JSON.stringify(await answer(JSON.parse(line) as Parameters<typeof answer>[0]))}\n`);
}
process.exit();
