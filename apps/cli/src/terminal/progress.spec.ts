import type { RunView } from '@andon/protocol';
import { stripVTControlCharacters } from 'node:util';
import { Progress } from './progress';

const now = new Date().toISOString();
const step = (node: string, more: object) => ({
  node,
  attempt: 1,
  startedAt: now,
  durationMs: null,
  outcome: null,
  ...more,
});
const checking = step('prepare:checks', { activity: 'npm test' });
const triaged = step('triage', { outcome: 'passed' });
const MOMENTS = [
  [checking, step('triage', { activity: 'read_file a.js' })],
  [checking, triaged, step('plan', { activity: 'search total' })],
  [step('prepare:checks', { outcome: 'passed' }), triaged, step('plan', { activity: 'search total' })],
];

/** The lines on the screen after each moment. */
function screensOf(isTTY: boolean): string[][] {
  const lines = [''];
  const write = (text: string) => {
    // eslint-disable-next-line no-control-regex
    for (const part of text.split(/(\n|\r|\x1b\[[AK])/)) {
      if (part === '\n') lines.push('');
      else if (part === '\x1b[A') lines.pop();
      else if (part === '\x1b[K') lines[lines.length - 1] = '';
      else if (part !== '\r') lines[lines.length - 1] += stripVTControlCharacters(part);
    }
  };
  const progress = new Progress({ isTTY, write } as never);
  const screens = MOMENTS.map((steps) => {
    progress.show({ status: 'running', updatedAt: now, steps } as unknown as RunView);
    return lines.filter(Boolean).map((line) => line.slice(2).replace(/ +([\d.]+s · )?/g, ' '));
  });
  progress.end();
  return screens;
}

it('redraws a line for each open step on a terminal, and prints a step when it ends, whatever began before it', () => {
  expect(screensOf(true)).toEqual([
    ['prepare:checks npm test', 'triage read_file a.js'],
    ['triage passed', 'prepare:checks npm test', 'plan search total'],
    ['triage passed', 'prepare:checks passed', 'plan search total'],
  ]);
});

it('prints each activity of steps that run side by side once, where there is no terminal', () => {
  expect(screensOf(false).at(-1)).toEqual([
    'prepare:checks npm test',
    'triage read_file a.js',
    'triage passed',
    'plan search total',
    'prepare:checks passed',
  ]);
});
