import { unlessProblems, type Parsed, type TextFile } from '@andon/settings';
import { bodyOf, bodyProblems, parseFrontMatter, roleSchema } from '@andon/workflow';
import { z } from 'zod';

const unused = z.unknown().optional();

export const skillHeaderSchema = z.strictObject({
  name: z.string().optional(),
  description: z.string().default(''),
  roles: z.array(roleSchema).min(1).optional(),
  // Other tools write these. None has an effect here, and a skill grants no tool.
  license: unused,
  compatibility: unused,
  metadata: unused,
  'allowed-tools': unused,
});

/** Without `roles`, it is for every role. */
export type SkillDefinition = Pick<z.infer<typeof skillHeaderSchema>, 'description' | 'roles'> & { text: string };

export function parseSkill(file: TextFile): Parsed<SkillDefinition> {
  const parsed = parseFrontMatter(file, skillHeaderSchema);
  if (!parsed.ok) return parsed;
  const { description, roles } = parsed.value.content;
  const skill = { description, roles, text: bodyOf(parsed.value) };
  return unlessProblems(bodyProblems(file, parsed.value, 'skill'), skill);
}
