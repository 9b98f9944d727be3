import { quote, unlessProblems, type Parsed, type Problem, type TextFile } from '@andon/settings';
import { bodyOf, bodyProblems, misspeltTier, modelNamed, parseFrontMatter, type MarkdownFile } from '@andon/workflow';
import { z } from 'zod';

const text = z.string().min(1);

export const labelSchema = z.strictObject({ value: text, score: z.number(), description: z.string().default('') });

export const scorerHeaderSchema = z.strictObject({
  name: text.optional(),
  description: z.string().default(''),
  /** The names of the agents whose work it grades. */
  agents: z.array(text).min(1),
  labels: z.array(labelSchema).min(1).max(50),
  passingScore: z.number(),
  model: text,
  /** In percent. */
  samplingRate: z.number().min(0).max(100).optional(),
  /** Warp's key, which has no effect here. */
  selfImprovement: z.unknown().optional(),
});

/** `name` is that of its folder, and `title` the one in its front matter. */
export type ScorerDefinition = Omit<z.infer<typeof scorerHeaderSchema>, 'name' | 'selfImprovement'> & {
  name: string;
  title?: string;
  rubric: string;
};

type Grading = Pick<ScorerDefinition, 'labels' | 'passingScore'>;

export function scorerProblems(file: TextFile, markdown: MarkdownFile<Grading>): Problem[] {
  const { content, problemAt } = markdown;
  const { labels, passingScore } = content;
  const problems = bodyProblems(file, markdown, 'rubric');
  labels.forEach(({ value }, index) => {
    if (labels.findIndex((label) => label.value === value) < index)
      problems.push(problemAt(['labels', index], `The label ${quote(value)} appears twice. Keep one of them.`));
  });
  if (labels.every(({ score }) => score < passingScore))
    problems.push(problemAt(['passingScore'], 'No label reaches passingScore, so nothing could pass. Lower it.'));
  return problems;
}

export function parseScorer(name: string, file: TextFile): Parsed<ScorerDefinition> {
  const parsed = parseFrontMatter(file, scorerHeaderSchema);
  if (!parsed.ok) return parsed;
  const { content, problemAt } = parsed.value;
  const { name: title, selfImprovement: _, ...header } = content;
  const model = modelNamed(content.model);
  const misspelt = misspeltTier(model);
  const problems = [...scorerProblems(file, parsed.value), ...(misspelt ? [problemAt(['model'], misspelt)] : [])];
  return unlessProblems(problems, { name, title, ...header, model, rubric: bodyOf(parsed.value) });
}
