import { codeOf, type Home } from '@andon/home';
import { SERVICES } from '@andon/run';
import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { fileOf, writePrivate } from './files';
import { isAlive, ownIdentity, type ProcessIdentity } from './process-identity';

export const planSchema = z.object({
  /** `on-demand` stops when idle, `demo` with the command that started it, and the others when told to. */
  mode: z.enum(['on-demand', 'detached', 'foreground', 'demo']),
  /** Zero takes a free port. */
  port: z.int(),
  host: z.string().optional(),
  without: z.array(z.enum(SERVICES)),
});
export type StackPlan = z.infer<typeof planSchema>;

const identitySchema = z.object({ pid: z.int().positive(), birth: z.string() });
const apiRecordSchema = identitySchema.extend({ url: z.string() });
const recordSchema = identitySchema.extend({
  plan: planSchema,
  /** Null when the stack hosts no API. */
  url: z.string().nullable(),
  databaseUrl: z.string(),
  natsUrl: z.string(),
  ownBus: z.boolean().default(false),
  version: z.string(),
  startedAt: z.string(),
  fingerprint: z.record(z.string(), z.string()),
});
export type StackRecord = z.infer<typeof recordSchema>;

/** A record that is missing, torn by a crash or left by a dead process describes nothing that runs. */
function readLive<T extends ProcessIdentity>(file: string, schema: z.ZodType<T>): T | undefined {
  try {
    const { data } = schema.safeParse(JSON.parse(readFileSync(file, 'utf8')));
    return data && isAlive(data) ? data : undefined;
  } catch (error) {
    if (error instanceof SyntaxError || codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

export const runningStack = (home: Home): StackRecord | undefined => readLive(fileOf(home, 'record'), recordSchema);

export function recordStack(home: Home, record: StackRecord): void {
  writePrivate(fileOf(home, 'record'), JSON.stringify(record));
}

/** Lets commands find an API that `andon service api` hosts. */
export function recordApi(home: Home, url: string): void {
  writePrivate(fileOf(home, 'apiRecord'), JSON.stringify({ ...ownIdentity(), url }));
}

export const apiUrlOf = (home: Home, stack: StackRecord | undefined): string | undefined =>
  stack?.url ?? readLive(fileOf(home, 'apiRecord'), apiRecordSchema)?.url;
