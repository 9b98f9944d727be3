import { proxiedFetch } from '@andon/egress/outgoing';
import { ForgeError, forgeErrorOf, truncate } from '@andon/forge';
import { z } from 'zod';

const MOST_CHARACTERS = 3500;
const TIMEOUT_MS = 8000;

const messageSchema = z.object({
  apiUrl: z.string(),
  channel: z.string(),
  thread: z.string().optional(),
  text: z.string(),
});
const postedSchema = z.object({ ok: z.boolean(), ts: z.string().optional(), error: z.string().optional() });

/** Posts plain text, which pings nobody and unfurls nothing. Gives the message's id. */
export async function postToSlack(message: unknown, env: NodeJS.ProcessEnv): Promise<string> {
  const { apiUrl, channel, thread, text } = messageSchema.parse(message);
  const token = env.SLACK_BOT_TOKEN?.trim();
  if (!token) throw new ForgeError('refused', 'Set SLACK_BOT_TOKEN.');
  const escaped = truncate(text, MOST_CHARACTERS)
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
  const { status, statusText, headers } = response;
  if (!response.ok)
    throw forgeErrorOf('Slack', { status, message: statusText, response: { headers: Object.fromEntries(headers) } });
  const { ok, ts, error } = postedSchema.parse(await response.json());
  if (ok && ts) return ts;
  throw new ForgeError('refused', `Slack refused the message: ${error}.`);
}
