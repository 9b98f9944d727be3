import { MAX_RESULT_BYTES, type ProductTool, ToolFailure, ToolRefusal } from '@andon/agent';
import { BROWSER_TOOLS } from '@andon/workflow';
import { unescape } from 'node:querystring';
import { allowedAddress, isServerError, originOf, VIEWPORT } from './address';
import { ScreenshotStore } from './screenshot-store';
import { findChromium } from './chromium';
import { screenshotProblem, MAX_RECORDING_BYTES } from './media';
import type { AppStart, PagePicture, PageVisit, Received } from './messages';
import { AppFailure, type Exec, type Product, type ProductUse } from './product';
import { RunnerClient } from './runner-client';

/** The most that browser_wait_for waits. */
const LONGEST_WAIT_MS = 30_000;

export interface BrowserOptions {
  program?: string;
  /** Where Chromium is looked for. */
  env: NodeJS.ProcessEnv;
  launchMs: number;
  answerMs: number;
  /** For all of the browser's life. */
  timeoutMs: number;
}

export interface WebOptions extends BrowserOptions {
  app: AppStart;
  appMs: number;
  /** A picture of such text is given to nobody. */
  holdsSecret: (text: string) => boolean;
}

export async function launchBrowser(exec: Exec, options: BrowserOptions): Promise<[RunnerClient, Received<'launch'>]> {
  const { program, mounts } = findChromium(options.program, options.env);
  const runner = new RunnerClient(exec, mounts, options.timeoutMs);
  try {
    // The project's services start first, within bounds of their own.
    await runner.ask('hello', {}, options.timeoutMs);
    const { answerMs, launchMs } = options;
    return [runner, await runner.ask('launch', { program, tools: BROWSER_TOOLS, answerMs }, launchMs)];
  } catch (error) {
    await runner.close();
    throw error;
  }
}

/** A web app and a Chromium beside it. */
export class WebProduct implements Product<PageVisit> {
  readonly briefing: string;
  readonly tools: ProductTool[];
  readonly lost: AbortSignal;
  private readonly store = new ScreenshotStore();
  private readonly visits: PageVisit[] = [];
  private readonly opened = new Set<string>();
  private screenshots = 0;
  private withheld = 0;
  private isRecordingSafe = true;

  private constructor(
    private readonly runner: RunnerClient,
    offered: Received<'launch'>['tools'],
    private readonly port: number,
    private readonly options: WebOptions,
    readonly flaw: AppFailure | undefined,
  ) {
    this.lost = runner.lost;
    this.briefing = `The app is running with the change applied, at ${originOf(port)}/. Open it with browser_navigate.`;
    this.tools = BROWSER_TOOLS.map((name) => {
      const tool = offered.find((candidate) => candidate.name === name);
      if (!tool) throw new Error(`Playwright has no tool ${name}.`);
      const inputSchema = { ...tool.inputSchema, type: 'object' } as const;
      return { ...tool, name, inputSchema, run: (input, signal) => this.call(name, input, signal) };
    });
  }

  /** The browser comes first, so that its faults are never laid on the app. Throws a `ProductFault` or an `AppFailure`. */
  static async open(exec: Exec, options: WebOptions): Promise<WebProduct> {
    const [runner, { tools }] = await launchBrowser(exec, options);
    try {
      const { app, appMs, launchMs } = options;
      const started = await runner.ask('start', { app, waitMs: appMs }, appMs + launchMs);
      if ('port' in started) {
        const { port, status, log } = started;
        const flaw = isServerError(status) ? new AppFailure(`answers with the status ${status}`, log) : undefined;
        return new WebProduct(runner, tools, port, options, flaw);
      }
      const { exitCode, otherPorts, log } = started;
      const where = app.port ? ` on port ${app.port}` : '';
      const cause =
        exitCode === undefined
          ? `did not answer${where} within ${appMs / 1000} seconds`
          : `ended with exit code ${exitCode} before it answered`;
      const hint = otherPorts.length > 0 ? `, but listens on port ${otherPorts.slice(0, 5).join(', ')}` : '';
      throw new AppFailure(`${cause}${hint}`, log);
    } catch (error) {
      await runner.close();
      throw error;
    }
  }

  async finish(): Promise<ProductUse<PageVisit>> {
    const { recording, seen, crashLog } = await this.runner.ask('finish', {}, this.options.answerMs);
    this.isRecordingSafe &&= this.isSafe(seen);
    if (recording && !this.isRecordingSafe) this.withheld++;
    else if (recording && recording.length <= MAX_RECORDING_BYTES) this.store.add('recording', 'The review', recording);
    const { withheld, visits } = this;
    return { opened: this.opened.size, pictures: this.store.pictures, withheld, visits, crashLog };
  }

  async replay(visits: readonly PageVisit[]): Promise<void> {
    for (const visit of visits) {
      const { screenshot } = await this.runner.ask('revisit', visit, this.options.answerMs);
      const png = this.unlessSecret(screenshot, visit);
      if (png) this.store.add('screenshot', labelOf(visit), png);
    }
  }

  close(): Promise<void> {
    return this.runner.close();
  }

  private async call(name: string, given: unknown, signal: AbortSignal): ReturnType<ProductTool['run']> {
    const input: Record<string, unknown> = typeof given === 'object' ? { ...given } : {};
    if (typeof input.url === 'string') input.url = this.addressOf(input.url);
    const deadlineMs = this.options.answerMs + (name === 'browser_wait_for' ? LONGEST_WAIT_MS : 0);
    const reply = await this.runner.ask('call', { name, input }, deadlineMs, signal).catch(() => {
      throw new ToolFailure('The browser is gone, and the review ends here.');
    });

    const { page } = reply;
    this.isRecordingSafe &&= this.isSafe(reply.seen);
    const firstView = this.unlessSecret(reply.firstView, page);
    if (page && reply.firstView) this.visits.push(page);
    if (page && firstView) this.store.add('screenshot', labelOf(page), firstView);
    const content = clipped(reply.text);
    if (reply.isError) throw new ToolFailure(content);
    const screenshot = this.unlessSecret(reply.screenshot, page);
    if (reply.screenshot && !screenshot)
      throw new ToolFailure('The screenshot is withheld, as it may show a secret. Use browser_snapshot for this page.');
    const flaw = screenshot && screenshotProblem(screenshot);
    if (flaw) throw new ToolFailure(`The screenshot ${flaw}. Take one of a part of the page.`);
    const images = screenshot && this.store.show(screenshot);
    if (page && screenshot)
      this.store.add('screenshot', `Screenshot ${++this.screenshots}: ${labelOf(page)}`, screenshot);
    if (page && reply.isShown) this.opened.add(page.path);
    return { content, images };
  }

  private isSafe(text: string | undefined): boolean {
    return text !== undefined && !this.options.holdsSecret(text);
  }

  /** The page's address becomes the picture's label, so it counts as shown. */
  private unlessSecret(picture: PagePicture | undefined, page: PageVisit | undefined): Buffer | undefined {
    if (!picture || (this.isSafe(picture.text) && this.isSafe(unescape(page?.path ?? '')))) return picture?.png;
    this.withheld++;
    return undefined;
  }

  private addressOf(url: string): string {
    const address = allowedAddress(url, this.port);
    if (!address) throw new ToolRefusal(`The browser reaches only the app, at ${originOf(this.port)}/.`);
    return address;
  }
}

function labelOf({ path, width, height }: PageVisit): string {
  return width === VIEWPORT.width && height === VIEWPORT.height ? path : `${path} at ${width}×${height}`;
}

function clipped(text: string): string {
  if (Buffer.byteLength(text) <= MAX_RESULT_BYTES) return text;
  const start = Buffer.from(text).toString('utf8', 0, MAX_RESULT_BYTES);
  return `${start}\n[The rest was cut. Use browser_find, or browser_snapshot with a target or a depth.]`;
}
