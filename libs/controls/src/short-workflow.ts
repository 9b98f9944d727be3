import type { TextFile } from '@andon/settings';
import { NEEDS_HUMAN, type ToolName, type WorkflowNode } from '@andon/workflow';

export interface Shape {
  /** An agent that comes before the writer. */
  first?: 'TRIAGE' | 'SPEC';
  writer?: 'TESTS';
  /** The writer's. */
  tools?: ToolName[];
  /** A reviewer after verification. */
  review?: 'SECURITY' | 'UX' | 'ACCEPT';
  retries?: number;
}

export const workflowFile = (nodes: readonly WorkflowNode[]): TextFile => ({
  name: 'control.md',
  text: `---\n${JSON.stringify({ start: nodes[0]?.id, nodes })}\n---\n`,
});

/** A writer, verification and the gate, with only as much more as a control needs. */
export function shortWorkflow({ first, writer, tools, review, retries }: Shape): TextFile {
  const back = retries ? 'retry' : NEEDS_HUMAN;
  const nodes: WorkflowNode[] = [
    { id: 'code', kind: 'agent', role: writer ?? 'IMPLEMENT', tools, next: 'verify' },
    { id: 'verify', kind: 'verify', onPass: review ? 'review' : 'gate', onFail: back },
    { id: 'gate', kind: 'gate', role: 'FOREMAN', onPass: 'deliver', onFail: back, onNeedsHuman: NEEDS_HUMAN },
    { id: 'deliver', kind: 'deliver' },
  ];
  if (first) nodes.unshift({ id: 'first', kind: 'agent', role: first, next: 'code' });
  if (review) nodes.push({ id: 'review', kind: 'agent', role: review, next: 'gate', onChangesRequested: back });
  if (retries) nodes.push({ id: 'retry', kind: 'retry', maxRetries: retries, next: 'code', exhausted: NEEDS_HUMAN });
  return workflowFile(nodes);
}
