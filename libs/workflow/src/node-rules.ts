import type { Path } from '@andon/settings';
import type { AgentNode, Graph } from './graph';
import { isReviewer, isWriter, toolsOfRole, type Role, type ToolName } from './roles';

/** A broken rule, and the path in the front matter of what breaks it. */
export interface Violation {
  path: Path;
  message: string;
}

const OWNED_FIELDS = [
  { field: 'onChangesRequested', fits: isReviewer, owner: 'a reviewer can request changes' },
  { field: 'onNeedsFiles', fits: isWriter, owner: 'a writer can ask for more files' },
  { field: 'onPlan', fits: (role: Role) => role === 'DIAGNOSE', owner: 'DIAGNOSE can blame the plan' },
  { field: 'when', fits: isReviewer, owner: 'a review can be skipped' },
] as const;

/** Each agent node has the fields of its role, and no others. */
export function misplacedFields(graph: Graph): Violation[] {
  return graph.nodes.flatMap((node, index) =>
    'role' in node
      ? misplacedFieldsOf(node).map(({ path, message }) => ({ path: ['nodes', index, ...path], message }))
      : [],
  );
}

function misplacedFieldsOf(node: Pick<AgentNode, 'id' | 'onChangesRequested' | 'tools'> & { role: Role }): Violation[] {
  const violations: Violation[] = OWNED_FIELDS.filter(({ field, fits }) => field in node && !fits(node.role)).map(
    ({ field, owner }) => ({
      path: [field],
      message: `Node "${node.id}" has the role ${node.role}, and only ${owner}. Remove ${field}.`,
    }),
  );
  if (isReviewer(node.role) && node.onChangesRequested === undefined)
    violations.push({
      path: [],
      message: `The reviewer "${node.id}" has no onChangesRequested. Point it at a retry node or at needs_human.`,
    });
  return [...violations, ...widenedTools(node.role, node.tools)];
}

export function widenedTools(role: Role, tools: readonly ToolName[] = []): Violation[] {
  const held = toolsOfRole(role);
  return tools.flatMap((tool, index) => {
    const message = `The role ${role} does not hold ${tool}, and tools can only narrow a role. Choose from: ${held.join(', ')}.`;
    return held.includes(tool) ? [] : [{ path: ['tools', index], message }];
  });
}
