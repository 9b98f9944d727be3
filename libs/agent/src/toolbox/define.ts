import { z } from 'zod';
import { describeIssues, jsonSchemaOf } from '../answer';
import { ToolFailure } from './failure';
import type { ProductTool, ToolboxOptions, ToolDefinition, ToolOutput } from './tool';

/** About 10,000 tokens. Notes on what was cut come on top. */
export const MAX_RESULT_BYTES = 30_000;

export type ToolContext = Required<Omit<ToolboxOptions, 'tools' | 'productTools'>>;

export interface Tool<Context = ToolContext, Output = string> extends Omit<ToolDefinition, 'name'> {
  /** Throws a `ToolFailure` for whatever the model can fix. */
  run(input: unknown, context: Context): Promise<Output>;
}

export function defineTool<Shape extends z.ZodRawShape, Context = ToolContext, Output = string>(
  description: string,
  shape: Shape,
  run: (input: z.output<z.ZodObject<Shape, z.core.$strict>>, context: Context) => Output | Promise<Output>,
): Tool<Context, Output> {
  // Strict, since a misspelt option that is ignored gives a result that means something else.
  const schema = z.strictObject(shape);
  return {
    description,
    inputSchema: { ...jsonSchemaOf(schema), type: 'object' },
    async run(given, context) {
      const parsed = schema.safeParse(given ?? {});
      if (parsed.success) return run(parsed.data, context);
      const fields = Object.keys(shape).join(', ');
      throw new ToolFailure(`The input is not valid: ${describeIssues(parsed.error)}. This tool takes: ${fields}.`);
    },
  };
}

export const defineProductTool = <Shape extends z.ZodRawShape>(
  name: ProductTool['name'],
  ...definition: Parameters<typeof defineTool<Shape, AbortSignal, ToolOutput>>
): ProductTool => ({ name, ...defineTool(...definition) });

/** Text that becomes an argument of a program. */
export const argument = (maxBytes = 4096): z.ZodString =>
  z
    .string()
    .min(1)
    .refine((text) => !text.includes('\0'), 'must not contain a NUL character')
    .refine((text) => Buffer.byteLength(text) <= maxBytes, `must be at most ${maxBytes} bytes`);

export const filePath = argument().describe('From the root of the repository, such as "src/index.js".');

/** The first lines that fit in a result, and always at least one. */
export function linesThatFit(lines: string[], mostBytes = MAX_RESULT_BYTES): string[] {
  let bytes = 0;
  const firstTooMany = lines.findIndex((line) => (bytes += Buffer.byteLength(line) + 1) > mostBytes);
  return firstTooMany === -1 ? lines : lines.slice(0, Math.max(1, firstTooMany));
}
