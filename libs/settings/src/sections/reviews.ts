import { z } from 'zod';

const text = z.string().trim().min(1);
const absolutePath = z.string().startsWith('/', 'must be an absolute path');
const seconds = z.number().positive().max(3600);

export const browserSettingsSchema = z.strictObject({
  program: absolutePath.optional().describe('Chromium or Chrome. Found on PATH when absent.'),
  appSeconds: seconds.default(120).describe("Longest wait for a project's app to answer."),
  answerSeconds: seconds
    .default(90)
    .describe('How long the browser may take to start or to answer, before it has hung.'),
});

const driverSchema = z.strictObject({
  command: text.describe('Runs in the sandbox, with the path of a step file as its last argument.'),
  description: text.describe('Tells the reviewer what the command does, and how to write a step file.'),
  seconds: seconds.default(300).describe('Longest that one run of the command may take.'),
  mounts: z.array(absolutePath).default([]).describe('Host folders that the command, and no other, may read.'),
});

export const evidenceSettingsSchema = z.strictObject({
  images: z
    .enum(['links', 'branch', 'none'])
    .default('links')
    .describe("How a pull request's comment shows screenshots: by signed links, from an orphan branch, or not at all."),
  linkDays: z.number().positive().max(365).default(30).describe('How long a signed link works.'),
  branch: z
    .string()
    .regex(/^\w[\w-]*(\/\w[\w-]*)*$/, 'must be a branch name of letters, digits, -, _ and /')
    .default('andon-evidence')
    .describe('The orphan branch.'),
});

/** Every key here is also fixed in each run's settings, so it needs a default or must be optional. */
export const reviewSettings = {
  browser: browserSettingsSchema.optional().describe('The browser of UX and acceptance reviews.'),
  driver: driverSchema
    .optional()
    .describe('Drives products that are not web pages, where andon.yaml has no `ui.start`.'),
  evidence: evidenceSettingsSchema.optional().describe('Screenshots in pull requests.'),
};

/** Keys of each project in `config.yaml`. They are fixed in the settings of that project's runs, under `review`. */
export const projectReviewSettings = {
  driver: driverSchema.optional().describe("Drives this project's product, in place of a browser."),
  evidence: z
    .strictObject({
      images: evidenceSettingsSchema.shape.images.unwrap().optional().describe('In place of `evidence.images`.'),
      allowPublicBranch: z.boolean().default(false).describe('Lets screenshots be committed to a public repository.'),
    })
    .optional(),
};

export type DriverSettings = z.infer<typeof driverSchema>;
