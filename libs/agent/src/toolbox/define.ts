import { z } from 'zod';
import { describeIssues, jsonSchemaOf } from '../answer';
import { ToolFailure } from './failure';
import type { ProductTool, ToolboxOptions } from './tool';

/** About 10,000 tokens. Notes on what was cut come on top. */
export const MAX_RESULT_BYTES = 30_000;

export type ToolContext = Required<Omit<ToolboxOptions, 'tools' | 'productTools'>>;

export interface Tool {
  description: string;
  input: z.ZodType;
  /** Throws a `ToolFailure` for whatever the model can fix. */
  run(input: unknown, context: ToolContext): Promise<string>;
}

type Input<Shape extends z.ZodRawShape> = z.output<z.ZodObject<Shape, z.core.$strict>>;

export function defineTool<Shape extends z.ZodRawShape>(
  description: string,
  shape: Shape,
  run: (input: Input<Shape>, context: ToolContext) => Promise<string>,
): Tool {
  return {
    description,
    input: z.strictObject(shape),
    run: async (given, context) => run(checkInput(shape, given), context),
  };
}

export function defineProductTool<Shape extends z.ZodRawShape>(
  name: ProductTool['name'],
  description: string,
  shape: Shape,
  run: (input: Input<Shape>, signal: AbortSignal) => ReturnType<ProductTool['run']>,
): ProductTool {
  return {
    name,
    description,
    inputSchema: { ...jsonSchemaOf(z.strictObject(shape)), type: 'object' },
    run: async (given, signal) => run(checkInput(shape, given), signal),
  };
}

/** Strict, since a misspelt option that is ignored gives a result that means something else. */
function checkInput<Shape extends z.ZodRawShape>(shape: Shape, given: unknown): Input<Shape> {
  const parsed = z.strictObject(shape).safeParse(given ?? {});
  if (parsed.success) return parsed.data;
  const fields = Object.keys(shape).join(', ');
  throw new ToolFailure(`The input is not valid: ${describeIssues(parsed.error)}. This tool takes: ${fields}.`);
}

/** Text that becomes an argument of a program. */
export const argument = (maxBytes = 4096): z.ZodString =>
  z
    .string()
    .min(1)
    .refine((text) => !text.includes('\0'), 'must not contain a NUL character')
    .refine((text) => Buffer.byteLength(text) <= maxBytes, `must be at most ${maxBytes} bytes`);

export const filePath = argument().describe('From the root of the repository, such as "src/index.js".');

/** The first lines that fit in a result, and always at least one. */
export function linesThatFit(lines: string[]): string[] {
  let bytes = 0;
  const firstTooMany = lines.findIndex((line) => (bytes += Buffer.byteLength(line) + 1) > MAX_RESULT_BYTES);
  return firstTooMany === -1 ? lines : lines.slice(0, Math.max(1, firstTooMany));
}
