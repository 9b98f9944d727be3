import { z } from 'zod';

const text = z.string().min(1);
const model = text.optional().describe("A model's full name.");
const NAME = /^[a-z][a-z0-9-]{0,39}$/;

export const executorNameSchema = z.string().regex(NAME, 'must be a short name of lower-case letters, digits and -');

const variable = z.string().regex(/^[A-Za-z_]\w*$/, 'must be the name of a variable');

export const executorSchema = z.strictObject({
  models: z
    .strictObject({ 'auto-fast': model, 'auto-standard': model, 'auto-best': model })
    .optional()
    .describe("This executor's model for each tier."),
  command: z.array(z.string()).min(1).optional().describe('The program and its arguments. No shell reads them.'),
  api: z.enum(['openai', 'anthropic']).optional().describe('The kind of API that the program calls.'),
  baseUrl: z
    .string()
    .regex(/^https?:\/\/[^\s/@?#]+(\/[^\s?#]*)?$/, 'must be an http or https URL without a login or query')
    .optional()
    .describe("Where the gateway sends the program's requests."),
  keyEnv: z
    .string()
    .regex(/^\w*(KEY|TOKEN|SECRET)$/, "must be a variable's name that ends in KEY, TOKEN or SECRET")
    .optional()
    .describe('The host variable with the key. The program sees a stand-in under this name.'),
  tools: z
    .enum(['mcp', 'own'])
    .optional()
    .describe("With mcp it gets the role's tools at {mcpUrl}. With own it works in the workspace with its own."),
  env: z.record(variable, z.string()).optional().describe("The program's variables."),
  files: z
    .record(z.string().regex(/^(?!\/|(.*\/)?\.\.(\/|$))[\w./-]+$/, 'must be a path inside the home folder'), z.string())
    .optional()
    .describe("Files for the program's home folder, by path."),
  mounts: z
    .array(z.string().startsWith('/', 'must be an absolute path'))
    .optional()
    .describe('Host folders that the program needs to read.'),
});
export type ExecutorSettings = z.infer<typeof executorSchema>;

export const executorsSchema = z.record(executorNameSchema, executorSchema);
export type Executors = z.infer<typeof executorsSchema>;

/** What editors offer. The adapters in libs/agent decide which names exist. */
const SUGGESTED_NAMES = ['auto', 'anthropic', 'claude', 'codex', 'grok'];

export const executorSettings = {
  executor: z
    .union([z.enum(SUGGESTED_NAMES), z.string().regex(NAME, { abort: true })])
    .default('auto')
    .describe('auto (a signed-in CLI, else an API key), anthropic, claude, codex, grok, or a name under executors.'),
  executors: executorsSchema.default({}).describe('Other coding CLIs by name, and settings for codex and grok.'),
};
