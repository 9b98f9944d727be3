import { isActive } from '@andon/client/core';
import type { RunView, StepView } from '@andon/protocol';
import { colorsOf, isTerminal } from './output';
import { NAME_WIDTH, stepLine, stepName } from './steps';
import { clip, oneLine } from './text';
import { dollars, duration } from './units';

const FRAMES = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const FRAME_MS = 100;
const PLAIN_WIDTH = 200;
const USUAL_QUEUE_WAIT_MS = 2000;

function doingOf(run: RunView, step: StepView): string {
  if (step.activity) return oneLine(step.activity);
  if (run.pausedUntil) return `paused by a limit until ${new Date(run.pausedUntil).toLocaleString()}`;
  const isLate = !step.startedAt && Date.now() - Date.parse(run.updatedAt) > USUAL_QUEUE_WAIT_MS;
  return isLate ? `waiting for the ${step.service} service` : '';
}

/** The run's spend is on the last line only. */
function openLines(run: RunView): { name: string; doing: string; text: string }[] {
  const open = isActive(run) ? run.steps.filter(({ outcome }) => outcome === null) : [];
  return open.map((step) => {
    const [name, doing] = [stepName(step), doingOf(run, step)];
    const time = step.startedAt && duration(Date.now() - Date.parse(step.startedAt));
    const spent = step === open.at(-1) && run.costUsd > 0 && `${dollars(run.costUsd, run.costEstimated)} so far`;
    return { name, doing, text: `${name.padEnd(NAME_WIDTH)} ${[time, spent, doing].filter(Boolean).join(' · ')}` };
  });
}

/** Shows a run as it moves: a line for each step that ends and, on a terminal, a redrawn line for each that is open. */
export class Progress {
  private run?: RunView;
  private readonly stepsShown = new Set<number>();
  private readonly lastDoing = new Map<string, string>();
  private linesDrawn = 0;
  private readonly timer?: NodeJS.Timeout;

  constructor(private readonly stream: NodeJS.WriteStream) {
    if (isTerminal(stream)) this.timer = setInterval(() => this.redraw(), FRAME_MS);
  }

  show(run: RunView): void {
    this.run = run;
    for (const [index, step] of run.steps.entries()) {
      if (step.outcome === null || this.stepsShown.has(index)) continue;
      this.stepsShown.add(index);
      this.line(stepLine(step, colorsOf(this.stream), this.width()));
    }

    if (this.timer) return this.redraw();
    for (const { name, doing, text } of openLines(run)) {
      if (!doing || this.lastDoing.get(name) === doing) continue;
      this.lastDoing.set(name, doing);
      this.line(clip(`  ${text}`, PLAIN_WIDTH));
    }
  }

  end(): void {
    clearInterval(this.timer);
    this.stream.write(this.erase());
  }

  private width(): number {
    return this.timer ? this.stream.columns || 80 : PLAIN_WIDTH;
  }

  private line(text: string): void {
    this.stream.write(`${this.erase()}${text}\n`);
  }

  /** The controls that take the redrawn lines away. */
  private erase(): string {
    const above = Math.max(0, this.linesDrawn - 1);
    this.linesDrawn = 0;
    return this.timer ? `\r\x1b[K${'\x1b[A\x1b[K'.repeat(above)}` : '';
  }

  private redraw(): void {
    const frame = colorsOf(this.stream).cyan(FRAMES[Math.floor(Date.now() / FRAME_MS) % FRAMES.length]);
    const open = this.run ? openLines(this.run).slice(-(this.stream.rows || 24)) : [];
    const lines = open.map(({ text }) => `${frame} ${clip(text, this.width() - 3)}`);
    if (lines.length === 0 && this.linesDrawn === 0) return;
    // Wrapping is off meanwhile, so that wide characters cannot push a line onto a second one.
    this.stream.write(`${this.erase()}\x1b[?7l${lines.join('\n')}\x1b[?7h`);
    this.linesDrawn = lines.length;
  }
}
