import { isActive } from '@andon/client/core';
import type { RunView } from '@andon/protocol';
import { colorsOf, isTerminal } from './output';
import { stepLine, stepName } from './steps';
import { clip, oneLine } from './text';
import { dollars, duration } from './units';

const FRAMES = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const FRAME_MS = 100;
const PLAIN_WIDTH = 200;
const USUAL_QUEUE_WAIT_MS = 2000;

/** Shows a run as it moves: a line for each step that ends and, on a terminal, a last line that is redrawn. */
export class Progress {
  private run?: RunView;
  private stepsShown = 0;
  private lastPlain = '';
  private readonly timer?: NodeJS.Timeout;

  constructor(private readonly stream: NodeJS.WriteStream) {
    if (isTerminal(stream)) this.timer = setInterval(() => this.redraw(), FRAME_MS);
  }

  show(run: RunView): void {
    this.run = run;
    const open = run.steps.findIndex(({ outcome }) => outcome === null);
    const ended = run.steps.slice(this.stepsShown, open < 0 ? undefined : open);
    this.stepsShown += ended.length;
    for (const step of ended) this.line(stepLine(step, colorsOf(this.stream), this.width()));

    if (this.timer) return this.redraw();
    const now = this.now();
    if (!now?.doing || `${now.step} ${now.doing}` === this.lastPlain) return;
    this.lastPlain = `${now.step} ${now.doing}`;
    this.line(clip(`  ${now.text}`, PLAIN_WIDTH));
  }

  end(): void {
    clearInterval(this.timer);
    if (this.timer) this.stream.write('\r\x1b[K');
  }

  private width(): number {
    return this.timer ? this.stream.columns || 80 : PLAIN_WIDTH;
  }

  private line(text: string): void {
    this.stream.write(`${this.timer ? '\r\x1b[K' : ''}${text}\n`);
  }

  private now(): { step: string; doing: string; text: string } | undefined {
    const { run } = this;
    const open = run?.steps.find(({ outcome }) => outcome === null);
    if (!run || !open || !isActive(run)) return undefined;

    let doing = open.startedAt ? oneLine(run.activity ?? '') : '';
    if (!open.startedAt && Date.now() - Date.parse(run.updatedAt) > USUAL_QUEUE_WAIT_MS) {
      doing = `waiting for the ${open.service} service`;
    }
    if (run.pausedUntil) doing = `paused by a limit until ${new Date(run.pausedUntil).toLocaleString()}`;
    const step = stepName(open);
    const time = open.startedAt ? duration(Date.now() - Date.parse(open.startedAt)) : '';
    const spent = run.costUsd > 0 ? `${dollars(run.costUsd, run.costEstimated)} so far` : '';
    return { step, doing, text: `${step.padEnd(11)} ${[time, spent, doing].filter(Boolean).join(' · ')}` };
  }

  private redraw(): void {
    const text = this.now()?.text;
    if (!text) return;
    const frame = colorsOf(this.stream).cyan(FRAMES[Math.floor(Date.now() / FRAME_MS) % FRAMES.length]);
    // Wrapping is off meanwhile, so that wide characters cannot push the line onto a second one.
    this.stream.write(`\r\x1b[K\x1b[?7l${frame} ${clip(text, this.width() - 3)}\x1b[?7h`);
  }
}
