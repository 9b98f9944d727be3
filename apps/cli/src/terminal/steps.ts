import type { RunView, StepView } from '@andon/protocol';
import type { Colors } from './output';
import { clip, oneLine } from './text';
import { dollars, duration } from './units';

const spoken = (word: string): string => oneLine(word).replaceAll('_', ' ');

export const stepName = ({ node, attempt }: StepView): string => `${oneLine(node)}${attempt > 1 ? ` #${attempt}` : ''}`;

export function statusWord(status: RunView['status'], colors: Colors): string {
  if (status === 'ready' || status === 'delivered') return colors.green(status);
  if (status === 'needs_human') return colors.yellow(status);
  return status === 'failed' ? colors.red(status) : status;
}

function markOf(outcome: string | null, colors: Colors): string {
  if (outcome === 'passed') return colors.green('✓');
  if (outcome === 'failed') return colors.red('✗');
  if (outcome === 'skipped' || outcome === null) return colors.dim('-');
  return colors.yellow('!');
}

export const NAME_WIDTH = 'prepare:checks'.length;
const FACTS_WIDTH = NAME_WIDTH + 31;

/** A step on one line, with as much of its summary as fits in `width`. */
export function stepLine(step: StepView, colors: Colors, width: number): string {
  const facts = [
    stepName(step).padEnd(NAME_WIDTH),
    spoken(step.outcome ?? (step.startedAt ? 'running' : 'waiting')).padEnd(11),
    (step.durationMs === null || step.outcome === 'skipped' ? '' : duration(step.durationMs)).padStart(6),
    (step.costUsd > 0 ? dollars(step.costUsd, step.costEstimated) : '').padStart(6),
  ].join(' ');
  const summary = width > FACTS_WIDTH + 10 ? clip(oneLine(step.summary ?? ''), width - FACTS_WIDTH) : '';
  return `${markOf(step.outcome, colors)} ${summary ? `${facts}  ${colors.dim(summary)}` : facts.trimEnd()}`;
}
