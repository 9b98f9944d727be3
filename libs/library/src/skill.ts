import { unlessProblems, type Parsed, type TextFile } from '@andon/settings';
import { bodyOf, bodyProblems, parseFrontMatter, roleSchema, type Role } from '@andon/workflow';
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

export interface SkillDefinition {
  name: string;
  description: string;
  /** Without them, every role. */
  roles?: Role[];
  text: string;
}

export function parseSkill(name: string, file: TextFile): Parsed<SkillDefinition> {
  const parsed = parseFrontMatter(file, skillHeaderSchema);
  if (!parsed.ok) return parsed;
  const { description, roles } = parsed.value.content;
  const skill = { name, description, roles, text: bodyOf(parsed.value) };
  return unlessProblems(bodyProblems(file, parsed.value, 'skill'), skill);
}
