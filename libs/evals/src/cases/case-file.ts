import { commitSchema, reasonSchema } from '@andon/run';
import { projectFileSchema } from '@andon/settings';
import { effortSchema } from '@andon/workflow';
import { z } from 'zod';

const text = z.string().regex(/\S/, 'must not be empty');
const line = z.int().positive();

export const isInside = (path: string): boolean => path.split('/').every((part) => !/^(|\.|\.\.|\.git)$/i.test(part));
const pathSchema = z.string().refine(isInside, 'must be a path inside the repository, such as src/cart.ts');

const filesSchema = z
  .record(z.string(), z.string())
  .refine((files) => Object.keys(files).length > 0, 'must name at least one file')
  .refine((files) => Object.keys(files).every(isInside), 'must name only paths inside the repository');
export type Files = z.infer<typeof filesSchema>;

export const repositoryFileSchema = z.strictObject({
  /** Where Andon puts a copy of SWC, with which the repository can run TypeScript on Node 20 and download nothing. */
  typeStripper: pathSchema.optional(),
  files: filesSchema,
});
export type RepositoryFile = z.infer<typeof repositoryFileSchema>;

const repositorySchema = z
  .strictObject({
    files: text.optional(),
    location: text.optional(),
    bundles: z.array(text).min(1).optional(),
    commit: commitSchema.optional(),
  })
  .refine(
    ({ files, location, bundles, commit }) =>
      [files, location, bundles].filter(Boolean).length === 1 && !files === !!commit,
    'must have `files`, or `location` and `commit`, or `bundles` and `commit`',
  );

const common = {
  /** For people. No agent sees it, or the case's name. */
  about: z.string().default(''),
  repository: repositorySchema,
  /** In place of the repository's andon.yaml. */
  settings: projectFileSchema.optional(),
  /** The repository's checks are known to fail before any change. */
  baseFails: z.boolean().default(false),
  ticket: text,
};

/** Files written out, or the folder that holds them. */
const filesOrFolder = z.union([text, filesSchema]);

const ticketCaseSchema = z.strictObject({
  kind: z.literal('ticket'),
  ...common,
  expect: z
    .strictObject({ status: z.enum(['ready', 'needs_human']), reason: reasonSchema.shape.code.optional() })
    .default({ status: 'ready' }),
  hidden: z
    .strictObject({ commands: z.array(text).min(1), passing: z.int().positive().optional(), files: filesOrFolder })
    .optional(),
  solution: filesOrFolder.optional(),
});

const placeSchema = z
  .strictObject({ file: pathSchema, from: line, to: line })
  .refine(({ from, to }) => from <= to, '`from` must not come after `to`');
export type Place = z.infer<typeof placeSchema>;

const plantSchema = z.strictObject({ file: pathSchema, clean: text, planted: text });
export type Plant = z.infer<typeof plantSchema>;

const reviewCaseSchema = z.strictObject({
  kind: z.literal('review'),
  ...common,
  /** The clean twin, from which `plant` makes the defect. */
  change: filesSchema.optional(),
  plant: plantSchema.optional(),
  /** Or the files of two ready patches, and where the first is wrong. */
  patch: text.optional(),
  twinPatch: text.optional(),
  planted: z.array(placeSchema).min(1).optional(),
  demonstration: z.strictObject({ command: text, files: filesSchema }).optional(),
});

export const caseFileSchema = z.discriminatedUnion('kind', [ticketCaseSchema, reviewCaseSchema]);
export type CaseFile = z.infer<typeof caseFileSchema>;
export type WrittenCase = z.input<typeof caseFileSchema>;
export type TicketFile = z.infer<typeof ticketCaseSchema>;
export type ReviewFile = z.infer<typeof reviewCaseSchema>;

export const setFileSchema = z.strictObject({
  description: z.string().default(''),
  efforts: z.array(effortSchema).min(1).optional(),
});
