import { z } from 'zod';

export const READ_TOOLS = ['read_file', 'list_files', 'search', 'history'] as const;
export const WRITE_TOOLS = ['write_file', 'edit_file', 'delete_file'] as const;
export const toolNameSchema = z.enum([...READ_TOOLS, ...WRITE_TOOLS, 'run_command', 'update_dependencies']);
export type ToolName = z.infer<typeof toolNameSchema>;

export const WRITER_ROLES = ['IMPLEMENT', 'TESTS', 'DOCS', 'INFRA'] as const;
export const REVIEWER_ROLES = ['SECURITY', 'UX', 'ACCEPT', 'REVIEW', 'VERIFY', 'CUSTOM'] as const;
export const roleSchema = z.enum(['TRIAGE', 'SPEC', 'DIAGNOSE', ...WRITER_ROLES, ...REVIEWER_ROLES, 'FOREMAN']);
export type Role = z.infer<typeof roleSchema>;

export const isWriter = (role: Role): boolean => WRITER_ROLES.some((writer) => writer === role);
export const isReviewer = (role: Role): boolean => REVIEWER_ROLES.some((reviewer) => reviewer === role);

/** The most that a role can hold. */
export function toolsOfRole(role: Role): readonly ToolName[] {
  if (isWriter(role)) return toolNameSchema.options;
  return role === 'TRIAGE' ? [...READ_TOOLS, 'run_command'] : READ_TOOLS;
}

/** An agent's file and its node can each narrow the role's tools, and neither can add one. */
export function grantTools(role: Role, ...narrowings: (readonly ToolName[] | undefined)[]): ToolName[] {
  return toolsOfRole(role).filter((tool) => narrowings.every((tools) => tools?.includes(tool) ?? true));
}
