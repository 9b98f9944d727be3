import { z } from 'zod';

export const READ_TOOLS = ['read_file', 'list_files', 'search', 'history'] as const;
export const WRITE_TOOLS = ['write_file', 'edit_file', 'delete_file'] as const;
const WRITER_TOOLS = [...READ_TOOLS, ...WRITE_TOOLS, 'run_command', 'run_tests', 'update_dependencies'] as const;

/** Playwright MCP's, but for the last two. None runs an agent's script, so a page is used as a person would use it. */
export const BROWSER_TOOLS = [
  'browser_navigate',
  'browser_navigate_back',
  'browser_snapshot',
  'browser_find',
  'browser_click',
  'browser_hover',
  'browser_drag',
  'browser_type',
  'browser_fill_form',
  'browser_select_option',
  'browser_press_key',
  'browser_file_upload',
  'browser_handle_dialog',
  'browser_wait_for',
  'browser_resize',
  'browser_emulate_media',
  'browser_tabs',
  'browser_take_screenshot',
  'browser_console_messages',
  'browser_network_requests',
  'browser_check_accessibility',
  'read_app_log',
] as const;
export const DRIVER_TOOLS = ['write_steps', 'run_driver', 'read_screenshot'] as const;
/** A step is given these only together with a running product. */
export const PRODUCT_TOOLS = [...BROWSER_TOOLS, ...DRIVER_TOOLS] as const;
export type ProductToolName = (typeof PRODUCT_TOOLS)[number];

export const toolNameSchema = z.enum([...WRITER_TOOLS, ...PRODUCT_TOOLS]);
export type ToolName = z.infer<typeof toolNameSchema>;

export const WRITER_ROLES = ['IMPLEMENT', 'TESTS', 'DOCS', 'INFRA'] as const;
export const REVIEWER_ROLES = ['SECURITY', 'UX', 'ACCEPT', 'REVIEW', 'VERIFY', 'CUSTOM'] as const;
export const roleSchema = z.enum(['TRIAGE', 'SPEC', 'DIAGNOSE', ...WRITER_ROLES, ...REVIEWER_ROLES, 'FOREMAN']);
export type Role = z.infer<typeof roleSchema>;

export const isWriter = (role: Role): boolean => WRITER_ROLES.some((writer) => writer === role);
export const isReviewer = (role: Role): boolean => REVIEWER_ROLES.some((reviewer) => reviewer === role);

/** The most that a role can hold. */
export function toolsOfRole(role: Role): readonly ToolName[] {
  if (isWriter(role)) return WRITER_TOOLS;
  if (role === 'UX' || role === 'ACCEPT') return [...READ_TOOLS, ...PRODUCT_TOOLS];
  return role === 'TRIAGE' ? [...READ_TOOLS, 'run_command'] : READ_TOOLS;
}

/** An agent's file and its node can each narrow the role's tools, and neither can add one. */
export function grantTools(role: Role, ...narrowings: (readonly ToolName[] | undefined)[]): ToolName[] {
  return toolsOfRole(role).filter((tool) => narrowings.every((tools) => tools?.includes(tool) ?? true));
}
