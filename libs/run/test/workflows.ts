import { edgesOf, isReviewer, NEEDS_HUMAN, violationsOf, type Graph, type WorkflowNode } from '@andon/workflow';
import fc from 'fast-check';

const SMALLEST: Graph = {
  start: 'code',
  nodes: [
    { id: 'code', kind: 'agent', role: 'IMPLEMENT', next: 'verify' },
    { id: 'verify', kind: 'verify', onPass: 'gate', onFail: 'retry' },
    { id: 'gate', kind: 'gate', role: 'FOREMAN', onPass: 'deliver', onFail: 'retry', onNeedsHuman: NEEDS_HUMAN },
    { id: 'retry', kind: 'retry', maxRetries: 2, next: 'code', exhausted: NEEDS_HUMAN },
    { id: 'deliver', kind: 'deliver' },
  ],
};

const ROLES = ['TRIAGE', 'SPEC', 'SPEC', 'DIAGNOSE', 'DIAGNOSE', 'TESTS', 'DOCS', 'SECURITY', 'UX', 'ACCEPT'] as const;

const edit = fc.record({
  action: fc.constantFrom(...ROLES, 'verify', 'gate', 'retry', 'retry', 'rewire', 'rewire', 'rewire', 'rewire'),
  edge: fc.nat(99),
  target: fc.nat(99),
  maxRetries: fc.nat(2),
  when: fc.constantFrom(undefined, 'ui-changed', 'user-visible', 'user-visible'),
});
type Edit = typeof edit extends fc.Arbitrary<infer Value> ? Value : never;

function nodeFor({ action, maxRetries, when }: Edit, id: string, next: string, other: string): WorkflowNode {
  if (action === 'verify') return { id, kind: action, onPass: next, onFail: other };
  if (action === 'gate') return { id, kind: action, role: 'FOREMAN', onPass: next, onFail: other, onNeedsHuman: other };
  if (action === 'retry') return { id, kind: action, maxRetries, next, exhausted: other };
  const agent = { id, kind: 'agent', role: action, next } as const;
  if (isReviewer(action)) return { ...agent, onChangesRequested: other, ...(when && { when }) };
  if (action === 'DIAGNOSE') return { ...agent, onPlan: other };
  return action === 'TESTS' ? { ...agent, onNeedsFiles: other } : agent;
}

/** Points one edge elsewhere, or puts a new node on it. The result need not be valid. */
function edited(graph: Graph, change: Edit): Graph {
  const copy = { ...graph, nodes: graph.nodes.map((node) => ({ ...node })) };
  const edges = [[copy, 'start'], ...copy.nodes.flatMap((node) => edgesOf(node).map(({ name }) => [node, name]))];
  const [owner, name] = edges[change.edge % edges.length];
  const targets = [NEEDS_HUMAN, 'retry', NEEDS_HUMAN, 'retry', ...copy.nodes.map(({ id }) => id)];
  const other = targets[change.target % targets.length];
  if (change.action === 'rewire') owner[name] = other;
  else {
    const id = `${change.action.toLowerCase()}${copy.nodes.length}`;
    copy.nodes.push(nodeFor(change, id, owner[name], other));
    owner[name] = id;
  }
  return copy;
}

const PLANNED: Graph = {
  start: 'plan',
  nodes: [{ id: 'plan', kind: 'agent', role: 'SPEC', next: 'code' }, ...SMALLEST.nodes],
};

/** A random walk among the workflows that validation accepts. Nothing here knows its rules. */
export const validWorkflow = fc
  .tuple(fc.constantFrom(SMALLEST, PLANNED), fc.array(edit, { minLength: 3, maxLength: 14, size: 'max' }))
  .map(([first, edits]) =>
    edits.reduce((graph, change) => {
      // Few edges can take a reviewer, so a refused edit is tried on others.
      for (const shift of [0, 1, 2, 3, 5, 8]) {
        const next = edited(graph, { ...change, edge: change.edge + shift });
        if (violationsOf(next).length === 0) return next;
      }
      return graph;
    }, first),
  );
