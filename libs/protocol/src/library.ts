import { hashSchema, matchSchema, sourceSchema } from '@andon/run';
import { MAX_FILE_BYTES } from '@andon/settings';
import { effortSchema, graphSchema, roleSchema } from '@andon/workflow';
import { z } from 'zod';

export const MAX_LIBRARY_FILES = 2000;

const problemSchema = z.object({ file: z.string(), line: z.int(), message: z.string() });
const path = z.string().min(1).max(400);
const text = z.string().max(MAX_FILE_BYTES);

/** In rising order of precedence. `folder` is the library in Andon's home, and `saved` came through the API. */
const originSchema = z.enum(['built-in', 'imported', 'folder', 'saved']);

const definitionSummarySchema = z.object({
  library: z.string(),
  origin: originSchema,
  /** Inside its library, such as `agents/security/agent.md`. */
  path: z.string(),
  kind: z.enum(['workflow', 'agent', 'skill', 'scorer']),
  name: z.string(),
  description: z.string(),
  role: roleSchema.nullable(),
  hash: hashSchema,
  /** The library whose file at this path is used in its place, in every repository. */
  replacedBy: z.string().nullable(),
  /** For a person's version of a built-in definition. It is `outdated` once an upgrade has changed the built-in one. */
  edit: z.enum(['edited', 'outdated']).nullable(),
});
export type DefinitionSummary = z.infer<typeof definitionSummarySchema>;

export const libraryViewSchema = z.object({
  libraries: z.array(
    z.object({
      name: z.string(),
      origin: originSchema,
      description: z.string(),
      /** With neither, it applies to every repository. */
      languages: z.array(z.string()),
      frameworks: z.array(z.string()),
    }),
  ),
  definitions: z.array(definitionSummarySchema),
  /** While there is one, no run starts. */
  problems: z.array(problemSchema),
});
export type LibraryView = z.infer<typeof libraryViewSchema>;

export const definitionQuerySchema = z.object({
  path,
  library: z.string().max(100).optional().describe('Without it, the file at this path that takes precedence.'),
});

export const definitionViewSchema = definitionSummarySchema.extend({
  text: z.string(),
  /** The built-in file at this path, if this is another. */
  builtInText: z.string().nullable(),
  graph: graphSchema.nullable(),
});
export type DefinitionView = z.infer<typeof definitionViewSchema>;

export const saveDefinitionSchema = z.strictObject({
  path,
  text,
  replaces: hashSchema
    .nullish()
    .describe('The hash that was read, or null for a new file. The save is refused if the file changed since.'),
});
export type SaveDefinition = z.infer<typeof saveDefinitionSchema>;

export const definitionCheckSchema = z.object({ problems: z.array(problemSchema) });
export type DefinitionCheck = z.infer<typeof definitionCheckSchema>;

export const importRequestSchema = z.strictObject({
  name: z.string().min(1).max(100).optional().describe('In place of the name that the library gives itself.'),
  source: z.string().min(1).max(1000).describe('The folder or URL that the files came from.'),
  files: z
    .array(z.strictObject({ path, text: text.nullable().describe('Null for a file that is no definition.') }))
    .max(MAX_LIBRARY_FILES),
  dryRun: z.boolean().default(false),
});
export type ImportRequest = z.input<typeof importRequestSchema>;

const importNoteSchema = z.object({ file: z.string(), line: z.int(), note: z.string() });
export const importReportSchema = z.object({
  name: z.string(),
  format: z.enum(['andon', 'warp']),
  installed: z.boolean(),
  /** Whether a library of this name was there before. */
  replaced: z.boolean(),
  used: z.array(importNoteSchema),
  translated: z.array(importNoteSchema),
  leftOut: z.array(importNoteSchema),
});
export type ImportReport = z.infer<typeof importReportSchema>;

/** A file that the client read. The name appears in error messages. */
export const fileSchema = z.strictObject({ name: z.string().max(4096), text });

/** What decides a run's agents. */
export const explainRequestSchema = z.strictObject({
  source: sourceSchema,
  /** The repository's `andon.yaml`, if it has one. */
  projectFile: fileSchema.optional(),
  /** The name of an installed workflow, or a workflow file. */
  workflow: z.union([z.string().max(100), fileSchema]).optional(),
});
export type ExplainRequest = z.infer<typeof explainRequestSchema>;

export const explanationSchema = matchSchema.extend({
  agents: z.array(
    z.object({
      node: z.string(),
      role: roleSchema,
      name: z.string(),
      library: z.string(),
      reason: z.string(),
      /** Null when there is none that could run it. */
      executor: z.string().nullable(),
      model: z.string(),
      effort: effortSchema.nullable(),
      skills: z.array(z.string()),
    }),
  ),
  /** Why a run would be refused, if it would. */
  refusal: z.string().nullable(),
});
export type Explanation = z.infer<typeof explanationSchema>;

/** Replaces the model or effort of a run's agents: those of `roles`, or all. */
export const overridesSchema = z.strictObject({
  model: z.string().min(1).max(200).optional(),
  effort: effortSchema.optional(),
  roles: z.array(roleSchema).min(1).optional(),
});
export type Overrides = z.infer<typeof overridesSchema>;
