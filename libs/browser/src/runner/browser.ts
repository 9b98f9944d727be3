import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import type { Browser as Chromium, BrowserContext, Page } from 'playwright-core';
import { isInSandbox, originOf, VIEWPORT } from '../address';
import { longestSideOf, MAX_SIDE_PIXELS } from '../media';
import type { PageVisit, Requests, Sent, SentPicture } from '../messages';
import { checkAccessibility } from './accessibility';
import type { App } from './app';
import { ImageConverter } from './image-converter';
import { Navigations } from './navigations';
import { PageText } from './page-text';
import { chromium, mcp, type McpBackend, type McpResult, type McpTool } from './playwright';
import { Problems } from './problems';
import { Recorder } from './recorder';
import { definitionsOf, withoutWithheld } from './tools';

const OUTPUT = '/tmp/andon-browser';
const ACTION_MS = 5000;
const SETTLING_MS = 3000;
const MAX_FIRST_VIEWS = 8;
const FLAGS = ['--disable-gpu', '--disable-quic', '--no-pings'];
/** With loopback alone Chromium reports that it is offline, and many apps then make no request. */
const ONLINE = "Object.defineProperty(Navigator.prototype, 'onLine', { get: () => true })";
const SNAPSHOT_LINK = new RegExp(`^- \\[Snapshot\\]\\((${OUTPUT}/[\\w-]+\\.yml)\\)$`, 'm');
const DOCUMENT_GONE = /Execution context was destroyed|Frame was detached/;
/** Links to files that no tool reads. */
const DEAD_LINKS = /^- New console entries: .*\n?|(?<=^- \[Screenshot of .*\])\(.*\)$/gm;

/** Playwright MCP's tools on one Chromium, with what a review needs beside them: problems, axe and pictures. */
export class Browser {
  private readonly tools: McpTool[];
  private readonly backend: McpBackend;
  private readonly problems: Problems;
  private readonly recorder: Recorder;
  private readonly converter: ImageConverter;
  private readonly navigations: Navigations;
  private readonly pageText = new PageText();
  private readonly seenViews = new Set<string>();
  /** For each of the things that one call may wait for, so that together they stay within its deadline. */
  private readonly waitLimitMs: number;

  private constructor(
    private readonly chromium: Chromium,
    private readonly context: BrowserContext,
    private readonly app: App,
    { tools, answerMs }: Requests['launch'],
  ) {
    this.waitLimitMs = answerMs / 4;
    const timeouts = { action: Math.min(ACTION_MS, this.waitLimitMs), navigation: 1.5 * this.waitLimitMs };
    const config = { outputDir: OUTPUT, filePaths: 'absolute', codegen: 'none', webmcp: false, timeouts };
    this.tools = mcp.filteredTools(config).filter(({ schema }) => tools.includes(schema.name));
    this.backend = new mcp.BrowserBackend(config, context, this.tools);
    this.problems = new Problems(context);
    this.recorder = new Recorder(context);
    this.converter = new ImageConverter(chromium);
    this.navigations = new Navigations(context, this.waitLimitMs, (url) =>
      this.problems.add(`${url} gave no answer in ${this.waitLimitMs / 1000} seconds, so its loading was stopped`),
    );
  }

  static async launch(request: Requests['launch'], app: App): Promise<Browser> {
    const env = { ...process.env, HOME: OUTPUT };
    const started = await chromium.launch({ executablePath: request.program, args: FLAGS, env, timeout: 0 });
    const context = await started.newContext({ viewport: VIEWPORT });
    await context.addInitScript(ONLINE);
    const browser = new Browser(started, context, app, request);
    await browser.pageText.watch(context);
    await browser.backend.initialize({ cwd: process.cwd() });
    // A browser that starts and cannot draw has to fail here, and not in front of the agent.
    await (await context.newPage()).screenshot({ timeout: 0 });
    return browser;
  }

  describe(): Sent<'launch'> {
    return { version: this.chromium.version(), tools: definitionsOf(this.tools) };
  }

  async call({ name, input }: Requests['call']): Promise<Sent<'call'>> {
    const before = this.current?.url();
    const textBefore = name === 'browser_take_screenshot' ? await this.currentText() : '';
    const { content, isError = false } = await this.recorder.during(() => this.perform(name, withoutWithheld(input)));
    if (!this.chromium.isConnected()) throw new Error('Chromium has ended.');
    const text = stripVTControlCharacters(content[0]?.text ?? '')
      .replace(DEAD_LINKS, '')
      .replace(/\n### Events\s*$/, '');
    // Chromium's error page comes a moment after the error, and would cut the next navigation short.
    if (isError && /net::ERR_(?!ABORTED)/.test(text))
      await this.current?.waitForURL(/^chrome-error:/, { timeout: ACTION_MS }).catch(() => undefined);

    const tab = this.isBlocked ? undefined : this.current;
    const page = tab && this.visitOf(tab);
    const key = JSON.stringify(page);
    const hasMoved = name === 'browser_navigate' || tab?.url() !== before || name === 'browser_handle_dialog';
    const isNew = page && !isError && hasMoved && !this.seenViews.has(key);
    if (isNew) this.seenViews.add(key);
    const firstView = isNew && this.seenViews.size <= MAX_FIRST_VIEWS ? await this.capture(tab) : undefined;
    const textAfter = await this.currentText();
    const png = content[1]?.data;
    const screenshot = png ? await this.pictureOf(Buffer.from(png, 'base64'), [textBefore, textAfter]) : undefined;
    const { exit } = this.app;
    const sections = [
      exit?.code && `### The app has ended\nIts exit code is ${exit.code}. read_app_log has its last words.`,
      this.problems.take(),
      isNew && (await this.accessibility()),
      text.replace(SNAPSHOT_LINK, (_, file: string) => `\`\`\`yaml\n${readFileSync(file, 'utf8')}\n\`\`\``),
    ];
    const isOk = tab !== undefined && this.navigations.isOk(tab);
    return {
      text: sections.filter(Boolean).join('\n') || 'Done.',
      isError,
      screenshot,
      page,
      isShown: isOk && (Boolean(screenshot) || /^### Snapshot$/m.test(text)),
      firstView,
      seen: this.pageText.take(),
    };
  }

  /** No picture, where the page is missing or leads elsewhere, as to a sign-in. */
  async revisit({ path, width, height }: PageVisit): Promise<Sent<'revisit'>> {
    const page = await this.context.newPage();
    page.on('dialog', (dialog) => void dialog.dismiss().catch(() => undefined));
    await page.setViewportSize({ width, height });
    const options = { waitUntil: 'domcontentloaded', timeout: this.waitLimitMs } as const;
    const response = await page.goto(originOf(this.app.port ?? 0) + path, options).catch(() => undefined);
    const isThere = response?.ok() && this.visitOf(page)?.path === path;
    const screenshot = isThere ? await this.capture(page) : undefined;
    await page.close();
    return { screenshot };
  }

  async recording(): Promise<Pick<Sent<'finish'>, 'recording' | 'seen'>> {
    const recording = this.seenViews.size > 0 ? await this.recorder.encode(this.converter) : undefined;
    await this.currentText();
    if (this.isBlocked) this.pageText.markUnknown();
    return { recording: recording?.toString('base64'), seen: this.pageText.take() };
  }

  private get current(): Page | undefined {
    return this.context.pages().find((page) => mcp.Tab.forPage(page)?.isCurrentTab());
  }

  /** By a dialog, during which a page runs no script and draws nothing. */
  private get isBlocked(): boolean {
    const { current } = this;
    return current !== undefined && mcp.Tab.forPage(current)?.modalStates().length !== 0;
  }

  private async perform(name: string, input: object): Promise<McpResult> {
    if (name === 'read_app_log') return { content: [{ text: this.app.log }] };
    if (name === 'browser_check_accessibility') return { content: [{ text: await this.accessibility() }] };
    return this.backend.callTool(name, input);
  }

  private visitOf(page: Page): PageVisit | undefined {
    if (!isInSandbox(page.url())) return undefined;
    const { port, pathname, search, hash } = new URL(page.url());
    if (Number(port || 80) !== this.app.port) return undefined;
    return { path: pathname + search + hash, ...(page.viewportSize() ?? VIEWPORT) };
  }

  private async accessibility(): Promise<string> {
    const page = this.isBlocked ? undefined : this.current;
    const found = page && this.visitOf(page) && (await this.bestEffort(checkAccessibility(page)));
    return `### Accessibility (axe)\n${found ?? 'Not checked: no page of the app is open and free to run a script.'}`;
  }

  private async capture(page: Page): Promise<SentPicture | undefined> {
    // Many pages fetch what they show after they have loaded.
    await page
      .waitForLoadState('networkidle', { timeout: Math.min(SETTLING_MS, this.waitLimitMs) })
      .catch(() => undefined);
    const before = await this.textOf(page);
    const png = await this.bestEffort(page.screenshot({ timeout: this.waitLimitMs }));
    return png && this.pictureOf(png, [before, await this.textOf(page)]);
  }

  private async pictureOf(png: Buffer, texts: (string | undefined)[]): Promise<SentPicture> {
    return { png: await this.shrunk(png), text: texts.includes(undefined) ? undefined : texts.join('\n') };
  }

  private async currentText(): Promise<string | undefined> {
    const page = this.isBlocked ? undefined : this.current;
    return page && this.textOf(page);
  }

  /** Undefined if the page could not be read. What the recording shows is then unknown too. */
  private async textOf(page: Page, isRetry = false): Promise<string | undefined> {
    let hasNavigated = false;
    const reading = this.pageText
      .of(page)
      .catch((error: Error) => void (hasNavigated = DOCUMENT_GONE.test(error.message)));
    const text = await this.bestEffort(reading, this.waitLimitMs / 4);
    if (text !== undefined) return text;
    // The old document reported its text before each paint, so the recording needs only the new one's.
    if (hasNavigated && !isRetry) await this.textOf(page, true);
    // A dialog only delays the reading, and nothing is drawn meanwhile.
    else if (!(this.isBlocked && page === this.current)) this.pageText.markUnknown();
    return undefined;
  }

  private async shrunk(png: Buffer): Promise<string> {
    const scale = MAX_SIDE_PIXELS / longestSideOf(png);
    if (scale >= 1) return png.toString('base64');
    const [width = 1, height = 1] = [16, 20].map((at) => Math.max(1, Math.floor(png.readUInt32BE(at) * scale)));
    return (await this.converter.convert(png, { width, height, type: 'image/png' })).toString('base64');
  }

  /** For what a review can do without. */
  private bestEffort<T>(work: Promise<T>, waitMs = this.waitLimitMs): Promise<T | undefined> {
    return Promise.race([work.catch(() => undefined), sleep(waitMs, undefined, { ref: false })]);
  }
}
