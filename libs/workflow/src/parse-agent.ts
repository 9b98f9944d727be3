import { configSchema, NOT_UTF8, quote, suggest, unlessProblems, type Parsed, type TextFile } from '@andon/settings';
import { agentHeaderSchema, type AgentDefinition } from './agent';
import { parseFrontMatter } from './front-matter';
import { widenedTools } from './node-rules';
import { BRIEF_TOKENS, tokensIn } from './tokens';

const MODEL_TIERS = Object.keys(configSchema.shape.models.unwrap().shape);

export function parseAgent(name: string, file: TextFile): Parsed<AgentDefinition> {
  const parsed = parseFrontMatter(file, agentHeaderSchema);
  if (!parsed.ok) return parsed;
  const { content: header, problemAt, bodyLines, bodyLine } = parsed.value;
  const brief = bodyLines
    .map((line) => line.trimEnd())
    .join('\n')
    .trim();

  const problems = [
    ...widenedTools(header.agentType, header.tools).map(({ path, message }) => problemAt(path, message)),
    ...bodyLines.flatMap((text, index) =>
      faultsOfLine(text).map((message) => ({ file: file.name, line: bodyLine + index, message })),
    ),
  ];
  if (/^auto\b/i.test(header.model) && !MODEL_TIERS.includes(header.model))
    problems.push(
      problemAt(['model'], `There is no model tier ${quote(header.model)}. ${suggest(header.model, MODEL_TIERS)}`),
    );
  if (brief === '')
    problems.push({ file: file.name, line: bodyLine - 1, message: 'The brief is empty. Write it below this line.' });
  return unlessProblems(problems, { ...header, name, brief });
}

function faultsOfLine(text: string): string[] {
  if (text.includes('\uFFFD')) return [NOT_UTF8];
  return tokensIn(text)
    .filter((token) => !BRIEF_TOKENS.some((known) => known === token))
    .map((token) => `There is no token ${quote(`{{${token}}}`)}. ${suggest(token, BRIEF_TOKENS)}`);
}
