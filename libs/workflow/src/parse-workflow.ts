import { contentOf, unlessProblems, type Located, type Parsed, type TextFile } from '@andon/settings';
import {
  ignoredFailures,
  missedChecks,
  nothingWritten,
  undecidableConditions,
  ungatedDelivery,
} from './delivery-rules';
import { parseFrontMatter } from './front-matter';
import { graphSchema, type Graph } from './graph';
import { misplacedFields, type Violation } from './node-rules';
import { badIds, danglingEdges, unboundedCycles, unreachableNodes } from './structure-rules';

const SHAPE_RULES = [badIds, danglingEdges, misplacedFields];
const PATH_RULES = [
  unreachableNodes,
  unboundedCycles,
  ungatedDelivery,
  nothingWritten,
  missedChecks,
  ignoredFailures,
  undecidableConditions,
];

export function parseWorkflow(file: TextFile): Parsed<Graph> {
  return contentOf(locateWorkflow(file));
}

/** As `parseWorkflow`, for a caller that has more to check and wants to name a node's line. */
export function locateWorkflow(file: TextFile): Parsed<Located<Graph>> {
  const parsed = parseFrontMatter(file, graphSchema);
  if (!parsed.ok) return parsed;
  const { content, problemAt } = parsed.value;
  const problems = violationsOf(content).map(({ path, message }) => problemAt(path, message));
  return unlessProblems(problems, { content, problemAt });
}

export function violationsOf(graph: Graph): Violation[] {
  // Paths mean nothing while an id is ambiguous or an edge is missing.
  const violations = SHAPE_RULES.flatMap((rule) => rule(graph));
  return violations.length > 0 ? violations : PATH_RULES.flatMap((rule) => rule(graph));
}
