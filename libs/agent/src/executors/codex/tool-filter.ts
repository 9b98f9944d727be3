import { z } from 'zod';
import { TOOL_PREFIX } from '../../cli/tool-server';
import { jsonSchema, parseJson, type Json } from '../../json';
import { isCall, type Item } from '../../gateway/responses';
import type { CallTracker } from '../../call-tracker';

const NAMESPACE = TOOL_PREFIX.slice(0, -2);
/** Items that make Codex do nothing. */
const INERT = /^(message|reasoning|(context_)?compaction(_summary)?)$/;

const listSchema = z.array(jsonSchema).catch([]);

/** Codex adds the AGENTS.md of the user's home, whatever its settings say. */
const isUsersGuidance = ({ role, content }: Json): boolean =>
  role === 'user' && String(listSchema.parse(content)[0]?.text).startsWith('# AGENTS.md instructions');

/** Holds Codex to the role's tools on the wire, so that nothing depends on which of its own a release turns off. */
export class ToolFilter<T> {
  /** By the id of the call. */
  private readonly refusals = new Map<string, string>();
  private readonly held: string[];

  constructor(private readonly tracker: CallTracker<T>) {
    this.held = tracker.call.toolbox.definitions.map(({ name }) => name);
  }

  /** The role's tools that a request lacks. */
  missing(request: Json): string[] {
    const offered = this.toolsOf(request).flatMap(({ tools }) => listSchema.parse(tools).map(({ name }) => name));
    return this.held.filter((name) => !offered.includes(name));
  }

  outgoing(request: Json): Json & { input: Json[] } {
    const input = listSchema
      .parse(request.input)
      .filter((item) => !isUsersGuidance(item))
      .map((item) => {
        const refusal = item.type === 'function_call_output' ? this.refusals.get(String(item.call_id)) : undefined;
        return refusal === undefined ? item : { ...item, output: refusal };
      });
    return { ...request, input, tools: this.toolsOf(request) };
  }

  /** Any other call is refused and recorded by the toolbox, and reaches Codex as one of a tool that does not exist. */
  async incoming(items: Item[], signal: AbortSignal): Promise<Item[]> {
    const passed: Item[] = [];
    for (const item of items) {
      const { type, name = type, namespace } = item;
      const isHeld = type === 'function_call' && this.held.includes(name);
      if (INERT.test(type)) passed.push(item);
      else if (isHeld) passed.push(namespace === NAMESPACE ? item : { ...item, namespace: NAMESPACE });
      else if (isCall(item)) {
        const id = item.call_id ?? `refused_${this.refusals.size}`;
        const tool = this.held.includes(name) ? type : name;
        const { content } = await this.tracker.useTool(tool, parseJson(String(item.arguments)), signal);
        this.refusals.set(id, content);
        passed.push({ type: 'function_call', call_id: id, name: 'refused_tool', arguments: '{}' });
      }
    }
    return passed;
  }

  private toolsOf(request: Json): Json[] {
    return listSchema.parse(request.tools).filter(({ type, name }) => type === 'namespace' && name === NAMESPACE);
  }
}
