import { quote, type TextFile } from '@andon/settings';
import {
  agentHeaderSchema,
  bodyOf,
  bodyProblems,
  harnessSchema,
  isReviewer,
  misspeltTier,
  modelNamed,
  parseAgent,
  parseFrontMatter,
  roleSchema,
  toolsOfRole,
  withoutForeignTokens,
  type MarkdownFile,
  type Role,
} from '@andon/workflow';
import { z } from 'zod';
import { isBuiltInReview } from '../review-rules';
import { agentPath } from '../library';
import { DEFAULT_AGENTS } from '../find-agent';
import { freeName, atKey, slugOf, type Location, type Context } from './builder';

const harness = harnessSchema.omit({ auth: true }).loose();
export const agentDefaultsSchema = z.looseObject({ model: z.string().optional(), harness: harness.optional() });
type Defaults = z.infer<typeof agentDefaultsSchema>;

const headerSchema = agentHeaderSchema
  .pick({ description: true, model: true, effort: true, executor: true, extends: true })
  .extend({ agentType: z.string().optional(), tools: z.array(z.string()).optional(), harness: harness.optional() })
  .loose();
type Header = MarkdownFile<z.infer<typeof headerSchema>>;

export interface ImportedAgent {
  name: string;
  role: Role;
  file: string;
}

export function importAgent(
  context: Context,
  given: string,
  file: TextFile,
  defaults: Defaults,
): ImportedAgent | undefined {
  const { builder, isWarp } = context;
  const parsed = builder.take(parseFrontMatter(file, headerSchema));
  const role = parsed && roleOf(context, parsed);
  if (!parsed || !role) return undefined;
  if (role === 'FOREMAN') {
    const why = isWarp ? "Warp's foreman hands out work, which a workflow does here. " : '';
    builder.leftOut(file.name, `${why}Andon's FOREMAN is the last gate, and no import replaces its brief.`);
    return undefined;
  }
  builder.leaveOutKeys(parsed, Object.keys(headerSchema.shape));
  builder.leaveOutKeys(parsed, Object.keys(harness.shape), ['harness']);

  const name = nameFor(context, given, role, file);
  const { description, effort, executor } = parsed.content;
  const base =
    parsed.content.extends ??
    (isWarp ? DEFAULT_AGENTS[isBuiltInReview(role) || !isReviewer(role) ? role : 'REVIEW'] : undefined);
  const header = { description, agentType: role, ...modelOf(context, parsed, defaults), effort, executor };
  const tools = toolsOf(context, parsed, role);
  builder.write(file.name, agentPath(name), { ...header, tools, extends: base }, briefOf(context, parsed, file));

  // What is still wrong is told of the file that the person has, at the key of the same name.
  const text = builder.files[agentPath(name)] ?? '';
  const checked = parseAgent(name, { name: file.name, text });
  for (const { line, message } of checked.ok || bodyOf(parsed) === '' ? [] : checked.problems) {
    const key = /^\s*(\w+):/.exec(text.split('\n')[line - 1] ?? '')?.[1];
    if (key) builder.refuse(atKey(parsed, ...(key in parsed.content ? [key] : ['harness', key])), message);
  }
  return { name, role, file: file.name };
}

function roleOf({ builder }: Context, parsed: Header): Role | undefined {
  const { agentType = 'CUSTOM' } = parsed.content;
  const { data: role } = roleSchema.safeParse(agentType.toUpperCase().replace(/^MAIN$/, 'FOREMAN'));
  const message = `There is no agentType ${quote(agentType)}. Choose from: ${roleSchema.options.join(', ')}.`;
  if (!role) builder.refuse(atKey(parsed, 'agentType'), message);
  return role;
}

/** An import takes the place of no reviewer, and of no agent with another job. */
function nameFor(context: Context, given: string, role: Role, file: TextFile): string {
  const { builder, name: library, others, agentNames } = context;
  const slug = slugOf(given) || `agent-${agentNames.size + 1}`;
  const existing = others.definitions.get(agentPath(slug));
  const isTaken = existing?.kind === 'agent' && (existing.content.agentType !== role || isReviewer(role));
  const exists = (name: string): boolean => others.agents.has(name) || Object.hasOwn(builder.files, agentPath(name));
  const name = isBuiltInReview(role) || isTaken ? freeName(library, slug, exists) : slug;
  if (name !== given) {
    const why = name === slug ? '' : ', so that it displaces no other agent';
    builder.translated(file.name, `The agent ${quote(given)} is named ${name}${why}.`);
  }
  agentNames.set(given, name);
  return name;
}

function modelOf({ builder, isWarp }: Context, parsed: Header, defaults: Defaults): Defaults {
  const { content } = parsed;
  const chosen = content.model !== undefined || content.harness ? content : defaults;
  const { type, reasoningLevel, model: harnessModel } = chosen.harness ?? {};
  const given = chosen.model ?? harnessModel;
  const at = (...path: string[]): Location => (chosen === content ? atKey(parsed, ...path) : atKey(parsed).file);
  const where = chosen.model === undefined ? at('harness', 'model') : at('model');
  if (chosen.model !== undefined && harnessModel !== undefined)
    builder.refuse(where, 'Both model and harness.model are given. Keep one of them.');

  let model = given === undefined ? undefined : modelNamed(given);
  let executor = type === 'oz' ? undefined : type;
  if (isWarp && model !== undefined && executor === undefined && content.executor === undefined) {
    // Warp's own harness reaches every vendor. Here a model comes through its vendor's executor.
    executor = /^(gpt-|o\d)/.test(model) ? 'codex' : /^(claude|grok)-/.exec(model)?.[1];
    if (executor === undefined && !model.startsWith('auto-')) model = 'auto-standard';
  }
  if (isWarp && model !== undefined && misspeltTier(model)) model = 'auto-standard';
  if (model !== given)
    builder.translated(where, `The ${chosen === content ? '' : "factory's default "}model ${given} is ${model}.`);
  if (executor !== undefined) {
    const note = `It runs on the executor ${executor} where that is available, and otherwise on the run's.`;
    builder.translated(type === undefined ? where : at('harness', 'type'), note);
  }
  const needsHarness = executor !== undefined || reasoningLevel !== undefined;
  return needsHarness ? { harness: { type: executor, model, reasoningLevel } } : { model };
}

function toolsOf({ builder }: Context, parsed: Header, role: Role): string[] | undefined {
  const held: readonly string[] = toolsOfRole(role);
  return parsed.content.tools?.filter((tool, index) => {
    if (!held.includes(tool))
      builder.leftOut(atKey(parsed, 'tools', index), `The role ${role} does not hold ${quote(tool)}.`);
    return held.includes(tool);
  });
}

function briefOf({ builder }: Context, parsed: Header, file: TextFile): string {
  builder.problems.push(...bodyProblems(file, parsed, 'brief'));
  parsed.bodyLines.forEach((text, index) => {
    const note = 'Andon has no such token, so its braces are spaced out and it stays text.';
    if (withoutForeignTokens(text) !== text)
      builder.translated({ file: file.name, line: parsed.bodyLine + index }, note);
  });
  return withoutForeignTokens(bodyOf(parsed));
}
