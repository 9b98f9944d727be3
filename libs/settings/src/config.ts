import { z } from 'zod';
import { accessSettings } from './sections/access';
import { executorSettings } from './sections/executors';
import { fleetSettings } from './sections/fleet';
import { reviewSettings } from './sections/reviews';
import { scoringSettings } from './sections/scoring';

const text = z.string().min(1);
const count = z.int().positive();
const amount = z.number().positive();
const dollarsPerMillion = z.number().nonnegative();

export const limitsSchema = z.strictObject({
  runCostUsd: amount.default(20).describe('Most that one run may spend, in dollars.'),
  dayCostUsd: amount.default(200).describe('Most that all runs together may spend in one UTC day, in dollars.'),
  steps: count.default(60).describe('Most steps in one run.'),
  stepMinutes: amount.max(1440).default(30).describe('Longest that one step may take.'),
  unreachableSeconds: amount.default(120).describe('How long a step waits for a service that shows no sign of life.'),
  pauseMinutes: amount
    .max(10_080)
    .default(720)
    .describe('Longest that a run waits, in all, for rate and usage limits.'),
  files: count.default(100).describe('Most files in one change.'),
  changedLines: count.default(5000).describe('Most added and removed lines in one change.'),
});

const priceSchema = z.strictObject({
  input: dollarsPerMillion.describe('For input that is not cached.'),
  output: dollarsPerMillion.describe('For output.'),
  cacheRead: dollarsPerMillion.describe('For input that is read from the cache.'),
  cacheWrite: dollarsPerMillion.describe('For input that is cached for five minutes.'),
});

const modelsSchema = z.strictObject({
  'auto-fast': text.default('claude-haiku-5-5').describe('The model for simple work.'),
  'auto-standard': text.default('claude-sonnet-5-6').describe('The model for most work.'),
  'auto-best': text.default('claude-opus-5-6').describe('The model for the hardest work.'),
});

const registrySchema = z.strictObject({
  url: z
    .string()
    .regex(/^(sparse\+)?https?:\/\/[^\s/@?#]+(\/[^\s?#]*)?$/, 'must be an http or https URL without a login or query')
    .refine((url) => URL.canParse(url.replace('sparse+', '')), 'must be a valid URL')
    .describe('The token is sent only to URLs that start with this.'),
  // Services know a secret by its variable's name, and keep it out of everything that they store.
  tokenEnv: z
    .string()
    .regex(
      /^\w*(KEY|TOKEN|SECRET|PASSWORD)$/,
      "must be a variable's name that ends in TOKEN, KEY, SECRET or PASSWORD, which marks it as a secret",
    )
    .optional()
    .describe('The host variable that holds the token.'),
  username: text.optional().describe('For a registry that wants Basic authentication, with the token as password.'),
});

const commandLimitsSchema = z.strictObject({
  diskMb: count.default(20_480).describe('Most that one step may hold in its workspace, home, /tmp and /dev/shm.'),
  memoryMb: count.default(8192).describe('Most memory for one command, with its services.'),
  processes: count.default(4096).describe('Most processes and threads at once in one command.'),
  serviceSeconds: count.max(3600).default(60).describe('Longest wait for one service to become ready.'),
});

export const sandboxSettingsSchema = z.strictObject({
  mounts: z
    .array(z.string().startsWith('/', 'must be an absolute path'))
    .default([])
    .describe('Host folders that commands may read.'),
  env: z.array(text).default([]).describe('Names of host environment variables that commands may see.'),
  setupHosts: z
    .array(
      z
        .string()
        .regex(
          /^((\*\.)?[\w-]+(\.[\w-]+)*|\[[\da-fA-F:]+\])(:\d{1,5})?$/,
          'must be a host such as example.com, example.com:8443 or *.example.com',
        ),
    )
    .default([])
    .describe('Hosts that setup may always reach, even local ones and even for a changed tree.'),
  registries: z.array(registrySchema).default([]).describe('Private registries, whose tokens setup never sees.'),
  limits: commandLimitsSchema.prefault({}),
});

/** The operator's `config.yaml`, less projects, forges and ticket sources. `fullConfigSchema` of @andon/library adds those. */
export const configSchema = z.strictObject({
  ...executorSettings,
  models: modelsSchema.prefault({}).describe('The model behind each tier that an agent may name.'),
  prices: z.record(text, priceSchema).default({}).describe('Dollars per million tokens, by model.'),
  allowedModels: z.array(text).default([]).describe('When set, no other model may be asked for.'),
  limits: limitsSchema.prefault({}),
  sandbox: sandboxSettingsSchema.prefault({}),
  ...reviewSettings,
  ...accessSettings,
  ...fleetSettings,
  ...scoringSettings,
});

export type Config = z.infer<typeof configSchema>;
export type Limits = z.infer<typeof limitsSchema>;
export type Price = z.infer<typeof priceSchema>;
/** As written, so that a caller may leave out what has a default. */
export type SandboxSettings = z.input<typeof sandboxSettingsSchema>;
export type Registry = z.infer<typeof registrySchema>;
export type CommandLimits = z.infer<typeof commandLimitsSchema>;
