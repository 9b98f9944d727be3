import { z } from 'zod';
import { describeIssues } from '../answer';
import { ToolFailure } from './failure';
import type { ToolboxOptions } from './tool';

/** About 10,000 tokens. Notes on what was cut come on top. */
export const MAX_RESULT_BYTES = 30_000;

export type ToolContext = Omit<ToolboxOptions, 'tools'>;

export interface Tool {
  description: string;
  input: z.ZodType;
  /** Throws a `ToolFailure` for whatever the model can mend. */
  run(input: unknown, context: ToolContext): Promise<string>;
}

export function defineTool<Shape extends z.ZodRawShape>(
  description: string,
  shape: Shape,
  run: (input: z.output<z.ZodObject<Shape, z.core.$strict>>, context: ToolContext) => Promise<string>,
): Tool {
  // Strict, since a misspelt option that is ignored gives a result that means something else.
  const input = z.strictObject(shape);
  return {
    description,
    input,
    async run(given, context) {
      const parsed = input.safeParse(given ?? {});
      if (parsed.success) return run(parsed.data, context);
      const fields = Object.keys(shape).join(', ');
      throw new ToolFailure(`The input is not valid: ${describeIssues(parsed.error)}. This tool takes: ${fields}.`);
    },
  };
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
