import type { Statement, Verdict } from '@andon/audit';
import type { AuditStatus } from '@andon/protocol';
import { colors } from './output';
import { factTable } from './table';
import { testSummary } from './tests';
import { oneLine } from './text';
import { counted } from './units';

export function verdictLines(verdict: Verdict, keyId: string): string[] {
  if (!verdict.ok) {
    const place = verdict.line > 0 ? ` at line ${verdict.line}` : '';
    return [`${colors.red('Not verified')} (${verdict.code})${place}.`, oneLine(verdict.message)];
  }
  const { events, runs, checkpoints, readyCommits, purges, earlierEvents, epoch, exportedAt } = verdict;
  return [
    `${colors.green('Verified')}: ${counted(events, 'event')} and ${counted(runs, 'run')}, under ${counted(checkpoints, 'checkpoint')}.`,
    `${counted(readyCommits, 'ready commit')} passed verification, every review that applies, and the gate.`,
    `Exported at ${exportedAt}, and signed with the key ${keyId.slice(0, 12)}.`,
    ...(earlierEvents > 0
      ? [`It continues your earlier export or checkpoint, which covers the first ${counted(earlierEvents, 'event')}.`]
      : []),
    ...(purges > 0 ? [`The log records ${counted(purges, 'purge')}.`] : []),
    ...(epoch > 1 ? [`The log was signed anew: this is epoch ${epoch}.`] : []),
  ];
}

export const statementLines = ({ predicate }: Statement): string[] => [
  `${colors.green('Attested')}: ${predicate.commit}`,
  ...factTable({
    Run: predicate.run,
    Base: predicate.baseCommit,
    Workflow: predicate.workflow.name,
    Checks: predicate.checks.map(({ command }) => command).join(', '),
    Verdicts: predicate.verdicts.map(({ node, outcome }) => `${node} ${outcome}`).join(', '),
  }),
  ...testSummary(predicate, 'Tests'),
];

export function signingLine({ signedEvents, signedAt, epoch, keyId, contradiction }: AuditStatus): string {
  const signed = `${signedEvents} events are signed, the last at ${signedAt}, in epoch ${epoch}, with the key ${keyId.slice(0, 12)}.`;
  return oneLine(contradiction ?? (signedAt ? signed : 'The log is empty, so nothing is signed yet.'));
}
