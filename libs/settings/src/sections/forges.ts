import { Cron } from 'croner';
import { z } from 'zod';
import { projectReviewSettings } from './reviews';

const text = z.string().min(1);
const name = z.string().regex(/^[A-Za-z0-9][\w-]*$/, 'must be a name of letters, digits, - and _');
const HTTP_LOGIN = /^https?:\/\/[^/]*@/i;
const baseUrl = z
  .url({ protocol: /^https?$/ })
  .refine((url) => !HTTP_LOGIN.test(url), 'must not hold a login. Tokens come from the environment')
  .overwrite((url) => url.replace(/\/+$/, ''));

export const repositoryNameSchema = z
  .string()
  .regex(/^\w[\w.-]{0,99}\/(?!\.\.?$)[\w.-]{1,100}$/, 'must be an owner and a name, such as acme/shop');

const onForge = {
  github: repositoryNameSchema.optional().describe('Its name on GitHub.'),
  gitea: repositoryNameSchema.optional().describe('Its name on Gitea or Forgejo.'),
};

const repositorySchema = z
  .strictObject({
    url: text.refine((url) => !HTTP_LOGIN.test(url), 'must not hold a login. Tokens come from the environment'),
    ...onForge,
  })
  .refine(({ github, gitea }) => !github || !gitea, 'names both github and gitea. Keep one');

function isTimetable({ cron, timezone }: { cron: string; timezone: string }): boolean {
  try {
    // A fixed date is enough to find a pattern that never matches, or an unknown zone.
    return new Cron(cron, { timezone }).nextRun(new Date(0)) !== null;
  } catch {
    return false;
  }
}

const scheduleSchema = z
  .strictObject({
    cron: text.describe('Five fields, such as "0 6 * * 1".'),
    timezone: text.default('UTC'),
    ticket: text,
    files: z.int().positive().default(10).describe('Most files that one of its changes may touch.'),
    repository: text.optional().describe('Needed when the project has several.'),
    workflow: text.optional(),
  })
  .refine(isTimetable, 'must have a cron pattern such as "0 6 * * 1" and a timezone such as Europe/Oslo');

const projectSchema = z
  .strictObject({
    repositories: z.array(repositorySchema).min(1),
    delivery: z.boolean().default(false).describe('Push the reviewed commit and open a pull request.'),
    allowProtected: z
      .array(text)
      .default([])
      .describe('Globs of protected paths that runs of this project may change.'),
    label: text.default('andon').describe('The label that starts a run on an issue.'),
    mention: z
      .string()
      .regex(/^[@/][\w-]+$/, 'must be a word that starts with @ or /')
      .default('@andon')
      .describe('The word in a comment that starts a run, or a repair.'),
    repairWorkflow: text.default('repair'),
    schedules: z.record(name, scheduleSchema).default({}),
    ...projectReviewSettings,
  })
  .refine(
    ({ delivery, repositories }) => !delivery || repositories.every(({ github, gitea }) => github ?? gitea),
    'has delivery on, so each of its repositories needs `github: OWNER/NAME` or `gitea: OWNER/NAME`',
  );

const channelSchema = z.strictObject({
  project: name,
  users: z
    .array(text)
    .min(1)
    .optional()
    .describe('Member ids. Without it, every member of your workspace who is in the channel.'),
});

export const forgeSettings = {
  github: z.strictObject({ apiUrl: baseUrl.default('https://api.github.com') }).prefault({}),
  gitea: z.strictObject({ url: baseUrl }).optional().describe('A Gitea or Forgejo server.'),
  slack: z
    .strictObject({
      apiUrl: baseUrl.default('https://slack.com/api'),
      channels: z.record(z.string().regex(/^[CG][A-Z0-9]+$/, 'must be a channel id, such as C0123ABCD'), channelSchema),
    })
    .optional(),
  pollMinutes: z.number().positive().default(10).describe('How often forges are asked for what webhooks missed.'),
  faults: z
    .strictObject(onForge)
    .refine(({ github, gitea }) => !github !== !gitea, 'must name one repository, with github or gitea')
    .optional()
    .describe('The repository in which Andon files its own faults.'),
  projects: z.record(name, projectSchema).default({}),
};

export type ForgeSettings = z.infer<z.ZodObject<typeof forgeSettings>>;
export type Project = z.infer<typeof projectSchema>;
export type Schedule = z.infer<typeof scheduleSchema>;

/** What one key asks of another. */
export function checkForgeReferences(
  { gitea, slack, faults, projects }: ForgeSettings,
  context: z.RefinementCtx,
): void {
  const refuse = (path: PropertyKey[], message: string): void => context.addIssue({ code: 'custom', path, message });
  const noServer = 'needs the server: add `gitea: { url: … }` at the top level';
  if (faults?.gitea && !gitea) refuse(['faults', 'gitea'], noServer);
  for (const [id, { project }] of Object.entries(slack?.channels ?? {})) {
    if (!Object.hasOwn(projects, project)) refuse(['slack', 'channels', id, 'project'], 'must be one of `projects`');
  }
  const seen = new Set<string>();
  for (const [project, { repositories, schedules }] of Object.entries(projects)) {
    repositories.forEach((repository, index) => {
      const path = ['projects', project, 'repositories', index];
      if (repository.gitea && !gitea) refuse([...path, 'gitea'], noServer);
      const key = `${repository.github ?? ''} ${repository.gitea ?? ''}`.toLowerCase();
      if (key !== ' ' && seen.has(key)) refuse(path, 'is listed twice, so its issues would have two projects');
      seen.add(key);
    });
    for (const [schedule, { repository }] of Object.entries(schedules)) {
      if (repositoriesNamed(repositories, repository).length === 1) continue;
      refuse(['projects', project, 'schedules', schedule], "needs `repository`, naming one of the project's");
    }
  }
}

/** Every name that a person may use for a repository: its URL, `acme/shop` or `shop`. */
export const namesOf = ({ url, github, gitea }: Project['repositories'][number]): string[] => {
  const full = github ?? gitea ?? url.replace(/(\.git)?\/*$/, '');
  return [url, full, full.slice(full.lastIndexOf('/') + 1)].map((text) => text.toLowerCase());
};

export const repositoriesNamed = (
  repositories: Project['repositories'],
  wanted: string | undefined,
): Project['repositories'] =>
  repositories.filter((repository) => wanted === undefined || namesOf(repository).includes(wanted.toLowerCase()));
