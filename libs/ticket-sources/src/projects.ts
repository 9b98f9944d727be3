import { FORGES, forgesOf, withoutLogin, type ByForge } from '@andon/forge';
import { projectReviewSettings } from '@andon/settings';
import { z } from 'zod';

export const textSchema = z.string().min(1);
export const nameSchema = z.string().regex(/^[A-Za-z0-9][\w-]*$/, 'must be a name of letters, digits, - and _');

const onForge: z.ZodRawShape = Object.fromEntries(
  FORGES.map(({ name, title, repositoryName }) => [name, repositoryName.optional().describe(`Its name on ${title}.`)]),
);
const anyForge = (form: (name: string) => string): string => FORGES.map(({ name }) => form(name)).join(' or ');
const forgeNamesOf = (entry: unknown): string[] => forgesOf(entry as ByForge).map(({ adapter }) => adapter.name);

const repositorySchema = z
  .strictObject({ url: textSchema.check(withoutLogin).describe('Where git clones it from.'), ...onForge })
  .refine((entry) => forgesOf(entry).length < 2, {
    error: ({ input }) => `names both ${forgeNamesOf(input).join(' and ')}. Keep one`,
  });

export const faultsSchema = z
  .strictObject(onForge)
  .refine((entry) => forgesOf(entry).length === 1, `must name one repository, with ${anyForge(String)}`);

/** A project's keys, less those that ticket sources add. */
export const projectSchema = z
  .strictObject({
    repositories: z.array(repositorySchema).min(1).describe('A run changes one of these.'),
    delivery: z.boolean().default(false).describe('Push the reviewed commit and open a pull request.'),
    allowProtected: z
      .array(textSchema)
      .default([])
      .describe('Globs of protected paths that runs of this project may change.'),
    label: textSchema.default('andon').describe('The label that starts a run on an issue.'),
    mention: z
      .string()
      .regex(/^[@/][\w-]+$/, 'must be a word that starts with @ or /')
      .default('@andon')
      .describe('The word in a comment that starts a run, or a repair.'),
    repairWorkflow: textSchema.default('repair').describe('The workflow that repairs a pull request.'),
    ...projectReviewSettings,
  })
  .refine(
    ({ delivery, repositories }) => !delivery || repositories.every((entry) => forgesOf(entry).length > 0),
    `has delivery on, so each of its repositories needs ${anyForge((name) => `\`${name}: OWNER/NAME\``)}`,
  );

export type Project = z.infer<typeof projectSchema>;

/** The part of config.yaml that every ticket source may read. Each knows the type of its own keys. */
export type IntakeConfig<OwnProject = Project> = {
  publicUrl?: string;
  pollMinutes: number;
  faults?: ByForge;
  projects: Record<string, OwnProject>;
};

/** Records a problem at a key of config.yaml. */
export type Complain = (path: PropertyKey[], message: string) => void;
