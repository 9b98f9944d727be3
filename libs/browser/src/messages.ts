import { z } from 'zod';

// What Andon and the runner in the sandbox say to each other, as lines of JSON. The runner shares its sandbox with
// the app, so its replies are checked like any other input.

const bytes = z.string().transform((base64) => Buffer.from(base64, 'base64'));
/** `text` is all that the picture can show. Without it, nobody knows. */
const pictureSchema = z.object({ png: bytes, text: z.string().optional() });
export type PagePicture = z.output<typeof pictureSchema>;
export type SentPicture = z.input<typeof pictureSchema>;
const visitSchema = z.object({ path: z.string().startsWith('/'), width: z.int(), height: z.int() });
export type PageVisit = z.infer<typeof visitSchema>;

export type AppStart = ({ start: string } | { staticFolder: string }) & { port?: number };

export interface Requests {
  hello: object;
  launch: { program: string; tools: readonly string[]; answerMs: number };
  start: { app: AppStart; waitMs: number };
  call: { name: string; input: Record<string, unknown> };
  revisit: PageVisit;
  finish: object;
}

export const REPLIES = {
  hello: z.object({}),
  launch: z.object({
    version: z.string(),
    tools: z.array(
      z.object({ name: z.string(), description: z.string(), inputSchema: z.record(z.string(), z.unknown()) }),
    ),
  }),
  start: z.union([
    z.object({ port: z.int(), status: z.int(), log: z.string() }),
    z.object({ exitCode: z.int().optional(), otherPorts: z.array(z.int()), log: z.string() }),
  ]),
  call: z.object({
    text: z.string(),
    isError: z.boolean(),
    screenshot: pictureSchema.optional(),
    /** The app's page in the current tab. */
    page: visitSchema.optional(),
    /** The reply shows that page, and the app did not serve it as an error. */
    isShown: z.boolean(),
    /** The page as it looked when it was first reached. */
    firstView: pictureSchema.optional(),
    /** The text that has been on any page since the last reply, if it is known. */
    seen: z.string().optional(),
  }),
  revisit: z.object({ screenshot: pictureSchema.optional() }),
  finish: z.object({ recording: bytes.optional(), seen: z.string().optional(), crashLog: z.string().optional() }),
};

export type Kind = keyof Requests;
export type Sent<K extends Kind> = z.input<(typeof REPLIES)[K]>;
export type Received<K extends Kind> = z.output<(typeof REPLIES)[K]>;
