import { quote, type TextFile } from '@andon/settings';
import {
  bodyOf,
  bodyProblems,
  graphSchema,
  locateWorkflow,
  misspeltTier,
  modelNamed,
  parseFrontMatter,
} from '@andon/workflow';
import { z } from 'zod';
import { mayImportAssign } from '../review-rules';
import { isOperatorOwned } from '../layer';
import type { DefinitionPath } from '../layout';
import { workflowPath } from '../library';
import { labelSchema, scorerHeaderSchema, scorerProblems } from '../scorer';
import { skillHeaderSchema } from '../skill';
import { freeName, atKey, type Context } from './builder';

const skillSchema = skillHeaderSchema.pick({ name: true, description: true, roles: true }).loose();
const scorerSchema = scorerHeaderSchema
  .omit({ selfImprovement: true })
  .extend({ labels: z.array(labelSchema.strip()).min(1).max(50), model: z.string().min(1).optional() })
  .loose();

export const scorerDefaultsSchema = z.looseObject({
  model: z.string().min(1).optional(),
  samplingRate: scorerHeaderSchema.shape.samplingRate,
});

export function importSkill(
  { builder, name: library, others, agentNames }: Context,
  place: DefinitionPath,
  file: TextFile,
): void {
  const agent = place.agent === undefined ? undefined : (agentNames.get(place.agent) ?? place.agent);
  if (place.agent !== undefined && !agentNames.has(place.agent)) {
    const role = others.agents.get(place.agent)?.agentType;
    const why = role ? "is another library's judge, and no import speaks to one" : 'is not installed';
    if (!role || !mayImportAssign(role)) return builder.leftOut(file.name, `Its agent, ${quote(place.agent)}, ${why}.`);
  }
  const parsed = builder.take(parseFrontMatter(file, skillSchema));
  if (!parsed) return;
  builder.problems.push(...bodyProblems(file, parsed, 'skill'));
  builder.leaveOutKeys(parsed, Object.keys(skillSchema.shape));

  const pathOf = (name: string): string => `${agent === undefined ? '' : `agents/${agent}/`}skills/${name}/SKILL.md`;
  const isTaken = (name: string): boolean => others.definitions.has(pathOf(name));
  const name = isTaken(place.name) ? freeName(library, place.name, isTaken) : place.name;
  if (name !== place.name) builder.translated(file.name, `The skill is named ${name}, as its name is taken.`);
  const { description, roles } = parsed.content;
  builder.write(file.name, pathOf(name), { name, description, roles }, bodyOf(parsed));
  const readers = agent ?? `${roles?.join(', ') ?? 'every agent'}, apart from the gate and other libraries' reviewers`;
  builder.used(file.name, `A skill for ${readers}.`);
}

export function importScorer(
  { builder, isWarp, others, agentNames }: Context,
  name: string,
  file: TextFile,
  defaults: z.infer<typeof scorerDefaultsSchema>,
): void {
  const parsed = builder.take(parseFrontMatter(file, scorerSchema));
  if (!parsed) return;
  builder.problems.push(...scorerProblems(file, parsed));
  builder.leaveOutKeys(parsed, Object.keys(scorerSchema.shape));
  const { name: title, description, labels, passingScore, samplingRate = defaults.samplingRate } = parsed.content;
  const given = parsed.content.model ?? defaults.model ?? 'auto-standard';
  const named = modelNamed(given);
  const model = misspeltTier(named) || (isWarp && !/^(auto|claude)-/.test(named)) ? 'auto-standard' : named;
  if (model !== given) builder.translated(atKey(parsed, 'model'), `The model ${given} is ${model}.`);
  const agents = parsed.content.agents.map((agent) => agentNames.get(agent) ?? agent);
  const header = { name: title, description, agents, labels, passingScore, samplingRate, model };
  builder.write(file.name, `scorers/${name}/scorer.md`, header, bodyOf(parsed));
  const namesake = others.definitions.get(`scorers/${name}/scorer.md`);
  const replacing =
    namesake && !isOperatorOwned(namesake) ? `, in place of that of the library ${namesake.library}` : '';
  builder.used(file.name, `A scorer of the work of ${agents.join(', ')}${replacing}.`);
}

/** Gives the name that it is installed under. */
export function importWorkflow(context: Context, given: string, file: TextFile): string | undefined {
  const { builder, others, agentNames } = context;
  const graph = builder.take(locateWorkflow(file))?.content;
  const markdown = parseFrontMatter(file, graphSchema);
  if (!graph || !markdown.ok) return undefined;
  const isTaken = (name: string): boolean => others.workflows.has(name);
  const name = isTaken(given) ? freeName(context.name, given, isTaken) : given;
  if (name !== given)
    builder.translated(file.name, `The workflow is named ${name}, since no import replaces ${given}.`);
  const nodes = graph.nodes.map((node) =>
    node.kind === 'agent' && node.agent !== undefined
      ? { ...node, agent: agentNames.get(node.agent) ?? node.agent }
      : node,
  );
  builder.write(file.name, workflowPath(name), { ...graph, nodes }, bodyOf(markdown.value));
  const isSecured = graph.nodes.some(
    (node) => node.kind === 'agent' && node.role === 'SECURITY' && !node.agent && !node.when,
  );
  const warning = isSecured ? '' : " It lacks Andon's own security review.";
  builder.used(file.name, `A workflow, for --workflow ${name}.${warning}`);
  return name;
}
