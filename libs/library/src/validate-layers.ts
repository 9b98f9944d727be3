import { type Problem, problemsOf, quote } from '@andon/settings';
import { roleSchema } from '@andon/workflow';
import type { Layer } from './layer';
import { overlay, type Library } from './library';
import { isConditional } from './match';
import { notInstalled, resolveWorkflow } from './resolve-workflow';
import { missingBaseMessage, fullBrief } from './find-agent';

/** All that would keep a run from starting: in the files themselves, and in what they say of each other. */
export function problemsOfLayers(layers: readonly Layer[]): Problem[] {
  const own = layers.flatMap((layer) => layer.problems);
  if (own.length > 0) return own;
  // A repository may match no conditional library, or any one of them alone.
  const conditional = layers.filter((layer) => isConditional(layer) && layer.origin !== 'built-in');
  const views = [undefined, ...conditional].map((alone) =>
    layers.filter((each) => each === alone || !conditional.includes(each)),
  );
  const problems = views.flatMap((view) => problemsBetween(overlay(view)));
  return [...new Map(problems.map((problem) => [JSON.stringify(problem), problem])).values()];
}

function problemsBetween(library: Library): Problem[] {
  const named = [...library.layers.flatMap((layer) => unknownNamesIn(layer, library)), ...missingBases(library)];
  if (named.length > 0) return named;
  return [...library.workflows.keys()].flatMap((name) => problemsOf(resolveWorkflow(library, name)));
}

function unknownNamesIn({ manifest: { content, problemAt } }: Layer, library: Library): Problem[] {
  const { workflow, agents } = content;
  const problems = roleSchema.options.flatMap((role) => {
    const name = agents[role];
    const message = `No ${role} agent named ${quote(name ?? '')} is installed. Check its folder's name and its agentType.`;
    return name === undefined || library.agents.get(name)?.agentType === role
      ? []
      : [problemAt(['agents', role], message)];
  });
  if (workflow !== undefined && !library.workflows.has(workflow))
    problems.push(problemAt(['workflow'], notInstalled(library, workflow)));
  else if (workflow !== undefined && library.workflows.get(workflow)?.content.startsFrom) {
    const message = `${quote(workflow)} starts from a given change, so no ticket could run. Name another as the default.`;
    problems.push(problemAt(['workflow'], message));
  }
  return problems;
}

const missingBases = (library: Library): Problem[] =>
  [...library.definitions.values()].flatMap(({ kind, content, file }) => {
    if (kind !== 'agent' || fullBrief(library, content) !== undefined) return [];
    const line = file.text.split('\n').findIndex((text) => /^\s*extends\b/.test(text)) + 1;
    return [{ file: file.name, line, message: `This agent ${missingBaseMessage(content)}` }];
  });
