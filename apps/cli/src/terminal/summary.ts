import { isActive, workedMs } from '@andon/client/core';
import type { RunView } from '@andon/protocol';
import { colors } from './output';
import { testSummary } from './tests';
import { clip, indented, oneLine } from './text';
import { counted, dollars, duration } from './units';

const MAX_FILES_NAMED = 8;

export function totals(run: RunView): string {
  const cost = dollars(run.costUsd, run.costEstimated) + (run.costEstimated ? ' (estimated)' : '');
  return [
    ...(run.attempts > 0 ? [counted(run.attempts, 'attempt')] : []),
    duration(workedMs(run.steps, Date.parse(run.updatedAt))),
    cost,
  ].join(', ');
}

function files({ files }: RunView): string {
  const named = files.slice(0, MAX_FILES_NAMED).map((file) => clip(oneLine(file), 80));
  return named.join(', ') + (files.length > named.length ? ` and ${files.length - named.length} more` : '');
}

/** The one command that takes the run further. */
export function nextCommand(run: RunView): string | undefined {
  if (run.resumeWith) return `andon ${run.resumeWith} ${run.id}${run.resumeWith === 'answer' ? ' "…"' : ''}`;
  if (isActive(run)) return `andon wait ${run.id}`;
  if (run.status === 'failed') return `andon logs ${run.id}`;
  return run.change ? `andon diff ${run.id}` : undefined;
}

const HEADLINES: Partial<Record<RunView['status'], string>> = {
  ready: colors.green('is ready'),
  delivered: colors.green('is delivered'),
  needs_human: colors.yellow('needs you'),
  failed: colors.red('failed'),
  cancelled: 'was cancelled',
};

export const nextLines = (command?: string): string[] => (command ? [`Next: ${colors.bold(command)}`] : []);

/** How a run ended, in a few lines. */
export function summary(run: RunView, branchCreated: boolean): string[] {
  const reason = run.reason && run.status === 'needs_human' ? ` (${oneLine(run.reason.code)})` : '';
  const lines = [`${colors.bold(run.id)} ${HEADLINES[run.status] ?? `is ${run.status}`}${reason}: ${totals(run)}.`];
  if (run.reason) lines.push(indented(run.reason.message));
  if (branchCreated) lines.push(`  Branch  ${oneLine(run.branch ?? '')}`);
  if (run.pullRequest) lines.push(`  Pull    ${oneLine(run.pullRequest.url)} (${run.pullRequest.state})`);
  if (run.reviewedCommit) lines.push(`  Files   ${files(run)}`);
  else if (run.change) lines.push(`  The unreviewed work so far is kept: \`andon diff ${run.id}\` shows it.`);
  lines.push(...testSummary(run, '  Tests'));
  return [...lines, ...run.notes.map((note) => `  Note    ${oneLine(note)}`)];
}
