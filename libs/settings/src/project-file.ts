import { z } from 'zod';
import { commandEntrySchema } from './command-entry';

const text = z.string().trim().min(1);
const count = z.int().positive();

/** The repository's `andon.yaml`. It can name commands and tighten limits, and nothing more. */
export const projectFileSchema = z.strictObject({
  setup: z
    .array(commandEntrySchema)
    .optional()
    .describe('Commands that install dependencies, with network. Detected when absent.'),
  verify: z
    .array(commandEntrySchema)
    .optional()
    .describe('Commands that must pass, without network. Detected when absent.'),
  services: z
    .array(
      z.strictObject({
        start: text.describe('A command that starts the service.'),
        ready: text.describe('A command that succeeds once the service answers.'),
      }),
    )
    .max(10)
    .default([])
    .describe('Servers that tests need, started on the private loopback of each check and each command of an agent.'),
  env: z
    .record(
      z.string().regex(/^[A-Za-z_]\w*$/, 'must be a name of letters, digits and _ that starts with no digit'),
      z.union([z.string(), z.number(), z.boolean()]).transform(String),
    )
    .default({})
    .describe('Environment variables for every command in the sandbox.'),
  protectedPaths: z.array(text).default([]).describe('Globs that no agent may change, beside the built-in ones.'),
  testPaths: z
    .array(text)
    .min(1)
    .optional()
    .describe('Globs of tests. The usual places of each ecosystem when absent.'),
  workflow: text.default('standard').describe('The name of an installed workflow.'),
  limits: z
    .strictObject({
      files: count.optional().describe('Most files in one change.'),
      changedLines: count.optional().describe('Most added and removed lines in one change.'),
    })
    .default({})
    .describe("Applied where they are below the operator's."),
  guidance: z
    .strictObject({ file: text.describe('Its path.'), sections: z.array(text).min(1).describe('Their headings.') })
    .optional()
    .describe('Sections of a Markdown file in the base commit that every agent is given.'),
  ui: z
    .strictObject({
      paths: z
        .array(text)
        .min(1)
        .optional()
        .describe('Globs of the user interface. A change to one gets a UX review. Detected when absent.'),
      start: z
        .union([text, z.literal(false)])
        .optional()
        .describe(
          'The command that serves the app. Detected when absent. With false, UX reviews read only the source.',
        ),
      port: count.max(65_535).optional().describe('Where the app listens. Found out when absent.'),
    })
    .optional()
    .describe('The user interface, for reviewers that use the running product.'),
});

export type ProjectFile = z.infer<typeof projectFileSchema>;
