import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

const SECRET = 'secret-of-the-test-workspace';

/** A stand-in for Slack. It keeps what is posted, and signs what it sends. */
export async function startSlack() {
  let clock = 1_700_000_000;
  const nextTs = () => `${++clock}.000100`;
  const posted = [];
  const server = createServer(async (request, response) => {
    const message = {
      ...((await json(request)) as object),
      ts: nextTs(),
      authorization: request.headers.authorization,
    };
    posted.push(message);
    response.end(JSON.stringify({ ok: true, ts: message.ts }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  function send(andonUrl: string, body: string, type: string, ageSeconds = 0) {
    const timestamp = String(Math.floor(Date.now() / 1000) - ageSeconds);
    const signature = `v0=${createHmac('sha256', SECRET).update(`v0:${timestamp}:${body}`).digest('hex')}`;
    const headers = { 'content-type': type, 'x-slack-request-timestamp': timestamp, 'x-slack-signature': signature };
    return fetch(`${andonUrl}/api/webhooks/slack`, { method: 'POST', headers, body });
  }

  function say(andonUrl: string, event: object) {
    const payload = {
      team_id: 'T2',
      authorizations: [{ team_id: 'T1' }],
      is_ext_shared_channel: true,
      event: { type: 'app_mention', channel: 'C1', user: 'U1', user_team: 'T1', ts: nextTs(), ...event },
    };
    return send(andonUrl, JSON.stringify(payload), 'application/json');
  }

  return {
    apiUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    env: { SLACK_SIGNING_SECRET: SECRET, SLACK_BOT_TOKEN: 'token-of-the-test-bot' },
    inThread: (thread: string): string[] =>
      posted.filter(({ thread_ts }) => thread_ts === thread).map(({ text }) => text),
    close: () => void server.close(),
    ...{ posted, nextTs, send, say },
  };
}
