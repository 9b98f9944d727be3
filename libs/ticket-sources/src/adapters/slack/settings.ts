import { baseUrlSchema } from '@andon/forge';
import { z } from 'zod';
import { nameSchema, textSchema, type IntakeConfig } from '../../projects';

const channelSchema = z.strictObject({
  project: nameSchema.describe("The project that this channel's tickets belong to."),
  users: z
    .array(textSchema)
    .min(1)
    .optional()
    .describe('Member ids. Without it, every member of your workspace who is in the channel.'),
});

export const slackSchema = z.strictObject({
  apiUrl: baseUrlSchema.default('https://slack.com/api').describe("The address of Slack's API."),
  channels: z
    .record(z.string().regex(/^[CG][A-Z0-9]+$/, 'must be a channel id, such as C0123ABCD'), channelSchema)
    .describe('The channels that may start runs, by id.'),
});

export type SlackConfig = IntakeConfig & { slack?: z.infer<typeof slackSchema> };
