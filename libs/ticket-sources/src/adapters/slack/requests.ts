import { isSigned, type Delivery } from '@andon/forge';
import { z } from 'zod';
import type { SlackConfig } from './settings';

const REPLAY_WINDOW_SECONDS = 300;

interface SlackMessage {
  project: string;
  channel: string;
  user: string;
  /** The same for every delivery of one message. */
  id: string;
  /** Unset for a slash command, which is no message and has no thread. */
  thread?: string;
  text: string;
  /** It names Andon, and does not just stand in a thread. */
  isAddressed: boolean;
}

/** Its `text` is an artifact. */
export type SlackTask = SlackMessage & { kind: 'slack' };

export const keyOfThread = (channel: string, thread = ''): string => `slack ${channel} ${thread}`;

export function isSignedBySlack(secret: string, { body, header }: Delivery): boolean {
  const timestamp = header('x-slack-request-timestamp') ?? '';
  const isRecent = Math.abs(Date.now() / 1000 - Number(timestamp)) <= REPLAY_WINDOW_SECONDS;
  const signed = Buffer.concat([Buffer.from(`v0:${timestamp}:`), body]);
  return isRecent && isSigned(secret, signed, header('x-slack-signature')?.replace(/^v0=/, ''));
}

/** A message as its author typed it, less the mention that it starts with. */
export const plainSlackText = (text: string): string =>
  text
    .replace(/^\s*<@[^<>]+>[\s:,]*/, '')
    .replace(/<((?:https?|mailto):[^<>|]+)(?:\|([^<>]*))?>/g, (_link, url: string, label?: string) =>
      !label || url.includes(label) ? url : `${label} (${url})`,
    )
    .replaceAll('&lt;', '<')
    .replaceAll('&gt;', '>')
    .replaceAll('&amp;', '&')
    .trim();

const commandSchema = z.object({
  command: z.string(),
  channel_id: z.string(),
  user_id: z.string(),
  trigger_id: z.string(),
  text: z.string(),
});

const callbackSchema = z.object({
  // The envelope's own `team_id` can be the other organisation's.
  authorizations: z.array(z.object({ team_id: z.string().nullish(), enterprise_id: z.string().nullish() })),
  is_ext_shared_channel: z.boolean().default(false),
  event: z.object({
    type: z.enum(['app_mention', 'message']),
    // Edits, deletions and bots' messages have one of these.
    subtype: z.enum(['thread_broadcast', 'file_share']).optional(),
    bot_id: z.null().optional(),
    channel: z.string(),
    user: z.string(),
    user_team: z.string().nullish(),
    team: z.string().nullish(),
    ts: z.string(),
    thread_ts: z.string().optional(),
    text: z.string(),
  }),
});

/** An app that is installed for a whole organisation has no `team_id`, and its channels span that one's workspaces. */
function isFromMember({ authorizations, is_ext_shared_channel, event }: z.output<typeof callbackSchema>): boolean {
  const { team_id, enterprise_id } = authorizations[0] ?? {};
  const team = event.user_team ?? event.team;
  if (team && (team === team_id || team === enterprise_id)) return true;
  // A shared channel also has people from other organisations.
  return !is_ext_shared_channel && (!team || !team_id || Boolean(enterprise_id));
}

function parse(payload: unknown): Omit<SlackMessage, 'project'> | undefined {
  const { data: command } = commandSchema.safeParse(payload);
  if (command) {
    const { channel_id: channel, user_id: user, trigger_id: id, text } = command;
    return { channel, user, id, text, isAddressed: true };
  }
  const { data } = callbackSchema.safeParse(payload);
  if (!data) return undefined;
  const { type, channel, user, ts, thread_ts, text } = data.event;
  if (!isFromMember(data) || (type === 'message' && !thread_ts)) return undefined;
  return { channel, user, id: ts, thread: thread_ts ?? ts, text, isAddressed: type === 'app_mention' };
}

/** Undefined unless a person who may use Andon said something, in a channel where it is allowed. */
export function allowedSlackMessage({ slack }: SlackConfig, payload: unknown): SlackMessage | undefined {
  const message = parse(payload);
  const channel =
    message && slack && Object.hasOwn(slack.channels, message.channel) ? slack.channels[message.channel] : undefined;
  if (!message || !channel || channel.users?.includes(message.user) === false) return undefined;
  return { ...message, project: channel.project, text: plainSlackText(message.text) };
}
