import { defineProductTool, MAX_RESULT_BYTES, type ProductTool, ToolFailure } from '@andon/agent';
import { removeFolder } from '@andon/cache';
import { type CommandResult, readOnly } from '@andon/sandbox';
import type { DriverSettings } from '@andon/settings';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, readFile, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { ScreenshotStore } from './screenshot-store';
import { screenshotProblem, MAX_RECORDING_BYTES, mediaTypeOf } from './media';
import { type Exec, type Product, ProductFault, type ProductUse } from './product';

const STEPS = '/andon/steps';
const SCREENSHOTS = '/andon/screenshots';
const MAX_STEP_FILES = 50;
const MAX_FILES_READ = 20;
const MAX_REPLAYED = 3;
/** How a shell says that it could not find or run a program. A step can end so too, but not in this shell's name. */
const CANNOT_RUN = [126, 127];
const SHELL_NAME = 'andon-driver';

const fileName = z
  .string()
  .regex(/^\w[\w.-]{0,79}$/, 'must be a file name of letters, digits, _, - and ., with no folder');

export interface StepFile {
  name: string;
  content: string;
}

/** A product that is not a web page. The agent writes step files, and the operator's one command plays them. */
export class DrivenProduct implements Product<StepFile> {
  readonly briefing: string;
  private readonly lostController = new AbortController();
  readonly lost = this.lostController.signal;
  private readonly store = new ScreenshotStore();
  private readonly steps = new Map<string, string>();
  private readonly withScreenshots = new Map<string, StepFile>();
  /** Of the last run. */
  private screenshots = new Map<string, Buffer>();
  private opened = 0;

  readonly tools: ProductTool[] = [
    defineProductTool(
      'write_steps',
      'Writes a step file for the driver, or replaces one.',
      { name: fileName, content: z.string().max(100_000).regex(/\S/, 'must hold at least one step') },
      (file) => ({ content: this.write(file) }),
    ),
    defineProductTool(
      'run_driver',
      'Runs the driver on one step file, and gives its output and the names of the screenshots that it left.',
      { name: fileName },
      async ({ name }, signal) => ({ content: await this.run(name, signal) }),
    ),
    defineProductTool(
      'read_screenshot',
      "Shows a screenshot that the driver's last run left.",
      { name: z.string() },
      ({ name }) => {
        const png = this.screenshots.get(name);
        if (!png) throw new ToolFailure(`The last run left no such screenshot. ${this.listing}`);
        return { content: name, images: this.store.show(png) };
      },
    ),
  ];

  constructor(
    private readonly exec: Exec,
    private readonly driver: DriverSettings,
    /** A driver's pictures come without their text, so none is kept where the product has a secret to show. */
    private readonly hasSecret = false,
  ) {
    const missing = driver.mounts.find((folder) => !existsSync(folder));
    if (missing) throw new ProductFault(`${missing} does not exist. Fix \`driver.mounts\` in config.yaml.`);
    this.briefing =
      'The product is not a web page. You use it, with the change applied, through a driver: write a step file with ' +
      `write_steps, play it with run_driver, and look with read_screenshot. The operator describes the driver so:\n${driver.description}`;
  }

  finish(): Promise<ProductUse<StepFile>> {
    const visits = [...this.withScreenshots.values()].slice(-MAX_REPLAYED);
    const taken = this.store.pictures;
    const pictures = this.hasSecret ? [] : taken;
    return Promise.resolve({ opened: this.opened, pictures, withheld: taken.length - pictures.length, visits });
  }

  async replay(visits: readonly StepFile[]): Promise<void> {
    for (const { name, content } of visits) {
      this.steps.set(name, content);
      await this.play(name, this.lost);
    }
  }

  /** Each run has had a sandbox of its own, which ended with it. */
  close(): Promise<void> {
    return Promise.resolve();
  }

  private get listing(): string {
    return `Screenshots: ${[...this.screenshots.keys()].join(', ') || 'none'}.`;
  }

  private write({ name, content }: StepFile): string {
    if (!this.steps.has(name) && this.steps.size >= MAX_STEP_FILES)
      throw new ToolFailure(`There are ${MAX_STEP_FILES} step files already. Replace one.`);
    this.steps.set(name, content);
    return `Wrote ${name}.`;
  }

  private async run(name: string, signal: AbortSignal): Promise<string> {
    const content = this.steps.get(name);
    if (content === undefined) throw new ToolFailure(`There is no step file ${name}. Write it with write_steps.`);
    const { exitCode, stdout, timedOut, skipped } = await this.play(name, signal);
    if (CANNOT_RUN.includes(exitCode) && stdout.includes(`${SHELL_NAME}: `)) {
      const message = `The driver could not be run (exit code ${exitCode}). Check \`driver.command\` and \`driver.mounts\` in config.yaml.`;
      this.lostController.abort(new ProductFault(message, stdout));
    }
    if (this.screenshots.size > 0) this.withScreenshots.set(name, { name, content });
    const ending = timedOut ? `[Stopped after ${this.driver.seconds} seconds.]` : `[Exit code ${exitCode}.]`;
    const report = [stdout.trimEnd(), ending, this.listing, ...skipped].filter(Boolean).join('\n');
    if (exitCode !== 0) throw new ToolFailure(report);
    // A driver that shows nothing has given the agent nothing to judge by.
    if (stdout.trim() || this.screenshots.size > 0) this.opened++;
    return report;
  }

  private async play(name: string, signal: AbortSignal): Promise<CommandResult & { skipped: string[] }> {
    const { command, seconds, mounts } = this.driver;
    // The command may change the mode of the folder that it is given, but not of this one around it.
    const folder = await mkdtemp(join(tmpdir(), 'andon-driver-'));
    try {
      const left = join(folder, 'screenshots');
      await mkdir(left);
      const script = `exec 2>&1; export ANDON_SCREENSHOTS=${SCREENSHOTS}; ${command} "$1"`;
      const result = await this.exec({
        argv: ['/bin/sh', '-c', script, SHELL_NAME, `${STEPS}/${name}`],
        mounts: [
          ...mounts.map(readOnly),
          ...[...this.steps].map(([file, text]) => ({ kind: 'text', at: `${STEPS}/${file}`, text }) as const),
          { kind: 'write', at: SCREENSHOTS, from: left },
        ],
        withServices: true,
        timeoutMs: seconds * 1000,
        maxOutputBytes: MAX_RESULT_BYTES,
        signal,
      });
      return { ...result, stdout: result.stdout + result.stderr, skipped: await this.collect(name, left) };
    } finally {
      await removeFolder(folder);
    }
  }

  /** Links are not followed, and no process is left that could swap a file for one. Gives what was left out, and why. */
  private async collect(stepFile: string, folder: string): Promise<string[]> {
    this.screenshots = new Map();
    const files = (await readdir(folder, { withFileTypes: true })).filter((entry) => entry.isFile());
    const names = files.map(({ name }) => name).sort();
    const skipped = names.length > MAX_FILES_READ ? [`Only the first ${MAX_FILES_READ} files were read.`] : [];
    for (const name of names.slice(0, MAX_FILES_READ)) {
      const file = join(folder, name);
      const content = (await stat(file)).size > MAX_RECORDING_BYTES ? undefined : await readFile(file);
      if (content && mediaTypeOf(content) === 'video/webm') {
        this.store.add('recording', `${stepFile}: ${name}`, content);
        continue;
      }
      const problem = content ? screenshotProblem(content) : 'is too large';
      if (problem) skipped.push(`${name} ${problem}, and was left out.`);
      if (problem || !content) continue;
      this.screenshots.set(name, content);
      this.store.add('screenshot', `${stepFile}: ${name}`, content);
    }
    return skipped;
  }
}
