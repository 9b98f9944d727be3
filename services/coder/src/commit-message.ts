import { breakReferences } from '@andon/forge';
import { titleOf } from '@andon/protocol';
import type { Run } from '@andon/run';

export function commitMessage(run: Pick<Run, 'id' | 'ref' | 'origin'>, ticket: string): string {
  const trailers = [...(run.ref ? [`Refs: ${run.ref}`] : []), `Andon-Run: ${run.id}`];
  // Anyone can write an issue's title, and "fixes #12" in a merged commit closes that issue.
  const subject = run.origin ? breakReferences(titleOf(ticket)) : titleOf(ticket);
  return `${subject}\n\n${trailers.join('\n')}\n`;
}
