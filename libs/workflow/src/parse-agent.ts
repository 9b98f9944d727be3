import { quote, suggest, unlessProblems, type Parsed, type Problem, type TextFile } from '@andon/settings';
import type { z } from 'zod';
import { agentHeaderSchema, effortSchema, type AgentDefinition, type Effort } from './agent';
import { bodyOf, bodyProblems, parseFrontMatter, type MarkdownFile } from './front-matter';
import { misspeltTier, modelNamed } from './model-names';
import { widenedTools } from './node-rules';
import { BRIEF_TOKENS, tokensIn } from './tokens';

type Header = z.infer<typeof agentHeaderSchema>;

const DEFAULT_MODEL = 'auto-standard';

export function parseAgent(name: string, file: TextFile): Parsed<AgentDefinition> {
  const parsed = parseFrontMatter(file, agentHeaderSchema);
  if (!parsed.ok) return parsed;
  const { content: header, problemAt, bodyLines, bodyLine } = parsed.value;
  const { description, tools, executor, harness } = header;
  const agentType = header.agentType === 'MAIN' ? 'FOREMAN' : header.agentType;
  const named = modelNamed(header.model ?? harness?.model ?? DEFAULT_MODEL);

  const problems = [
    ...widenedTools(agentType, tools).map(({ path, message }) => problemAt(path, message)),
    ...contradictions(parsed.value),
    ...bodyProblems(file, parsed.value, 'brief'),
    ...bodyLines.flatMap((text, index) =>
      unknownTokens(text).map((message) => ({ file: file.name, line: bodyLine + index, message })),
    ),
  ];
  const misspelt = misspeltTier(named);
  if (misspelt) problems.push(problemAt(header.model ? ['model'] : ['harness', 'model'], misspelt));

  return unlessProblems(problems, {
    ...{ name, description, agentType, tools, executor, extends: header.extends },
    ...modelsOf(header, named),
    effort: header.effort ?? effortOf(harness?.reasoningLevel),
    brief: bodyOf(parsed.value),
  });
}

/** Another executor would not know the model that a harness was to be asked for. */
function modelsOf({ harness }: Header, model: string): Pick<AgentDefinition, 'model' | 'prefers'> {
  if (harness?.type === undefined || harness.type === 'oz') return { model };
  const executor = harness.type === 'claude-code' ? 'claude' : harness.type;
  return { model: model.startsWith('auto-') ? model : DEFAULT_MODEL, prefers: { executor, model } };
}

const effortOf = (level?: string): Effort | undefined =>
  level === 'minimal' || level === 'none' ? 'low' : effortSchema.safeParse(level).data;

function contradictions({ content, problemAt }: MarkdownFile<Header>): Problem[] {
  const { model, effort, executor, harness } = content;
  const level = harness?.reasoningLevel;
  const twice = (key: string, other: string): Problem =>
    problemAt([key], `Both ${key} and harness.${other} are given. Keep one of them.`);
  return [
    model !== undefined && harness?.model !== undefined && twice('model', 'model'),
    effort !== undefined && level !== undefined && twice('effort', 'reasoningLevel'),
    executor !== undefined && harness?.type !== undefined && twice('executor', 'type'),
    level !== undefined &&
      !effortOf(level) &&
      problemAt(
        ['harness', 'reasoningLevel'],
        `There is no reasoning level ${quote(level)}. ${suggest(level, effortSchema.options)}`,
      ),
  ].filter((problem) => problem !== false);
}

const unknownTokens = (text: string): string[] =>
  tokensIn(text)
    .filter((token) => !BRIEF_TOKENS.some((known) => known === token))
    .map((token) => `There is no token ${quote(`{{${token}}}`)}. ${suggest(token, BRIEF_TOKENS)}`);
