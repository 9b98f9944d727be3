import { titleOf } from '@andon/protocol';
import type { Run } from '@andon/run';

export function commitMessage(run: Pick<Run, 'id' | 'ref'>, ticket: string): string {
  const trailers = [...(run.ref ? [`Refs: ${run.ref}`] : []), `Andon-Run: ${run.id}`];
  return `${titleOf(ticket)}\n\n${trailers.join('\n')}\n`;
}
