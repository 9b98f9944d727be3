import type { Sent } from '../messages';
import { type McpTool, z } from './playwright';

type Definition = Sent<'launch'>['tools'][number];

/** Inputs that would send a result to a file that no tool reads, change its format, or leave the watched context. */
const WITHHELD = ['filename', 'type', 'isolatedContext', '_meta'];

const NO_INPUT = { type: 'object', properties: {} };
const OWN: Definition[] = [
  {
    name: 'browser_check_accessibility',
    description: 'Runs axe-core on the page as it is now. A page that you reach for the first time is checked anyway.',
    inputSchema: NO_INPUT,
  },
  { name: 'read_app_log', description: "The end of what the app's own process has printed.", inputSchema: NO_INPUT },
];

export const withoutWithheld = (fields: Record<string, unknown>): Record<string, unknown> =>
  Object.fromEntries(Object.entries(fields).filter(([name]) => !WITHHELD.includes(name)));

export function definitionsOf(tools: readonly McpTool[]): Definition[] {
  const definitions = tools.map(({ schema: { name, description, inputSchema } }) => {
    const schema = z.toJSONSchema(inputSchema, { io: 'input' });
    // Claude Code refuses this draft's `$schema`.
    return {
      name,
      description,
      inputSchema: { ...schema, $schema: undefined, properties: withoutWithheld(schema.properties) },
    };
  });
  return [...definitions, ...OWN];
}
