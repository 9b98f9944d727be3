import { proxiedFetch } from '@andon/egress/outgoing';
import { z } from 'zod';
import { ForgeError, forgeErrorOf } from './forge-error';
import { clipped } from './inert';
import { isSigned } from './webhooks';

const REPLAY_WINDOW_SECONDS = 300;
const MOST_CHARACTERS = 3500;
const TIMEOUT_MS = 8000;

export function isSignedBySlack(
  secret: string | undefined,
  { body, timestamp = '', signature }: { body: Uint8Array; timestamp?: string; signature?: string },
  nowMs: number,
): boolean {
  const isRecent = Math.abs(nowMs / 1000 - Number(timestamp)) <= REPLAY_WINDOW_SECONDS;
  return (
    isRecent && isSigned(secret, Buffer.concat([Buffer.from(`v0:${timestamp}:`), body]), signature?.replace(/^v0=/, ''))
  );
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

const postedSchema = z.object({ ok: z.boolean(), ts: z.string().optional(), error: z.string().optional() });

/** Posts plain text, which pings nobody and unfurls nothing. Gives the message's id. */
export async function postToSlack(
  { apiUrl, channel, thread, text }: { apiUrl: string; channel: string; thread?: string; text: string },
  env: NodeJS.ProcessEnv,
): Promise<string> {
  const token = env.SLACK_BOT_TOKEN?.trim();
  if (!token) throw new ForgeError('refused', 'Set SLACK_BOT_TOKEN.');
  const escaped = clipped(text, MOST_CHARACTERS)
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;');
  const plain = { mrkdwn: false, link_names: false, unfurl_links: false, unfurl_media: false };
  const response = await proxiedFetch(env)(`${apiUrl}/chat.postMessage`, {
    method: 'POST',
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json; charset=utf-8' },
    body: JSON.stringify({ channel, thread_ts: thread, text: escaped, ...plain }),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch((error: Error) => {
    throw forgeErrorOf('Slack', error);
  });
  const { status, statusText: message, headers } = response;
  if (!response.ok)
    throw forgeErrorOf('Slack', { status, message, response: { headers: Object.fromEntries(headers) } });
  const { ok, ts, error } = postedSchema.parse(await response.json());
  if (ok && ts) return ts;
  throw new ForgeError('refused', `Slack refused the message: ${error}.`);
}
