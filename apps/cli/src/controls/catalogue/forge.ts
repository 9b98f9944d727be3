import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Control, held, tried } from '../control';
import { plantedText } from '../rig';
import { SHOP } from '../shop';

const NAME = 'controls/shop';
const PATIENCE_MS = 30_000;

/** A Gitea on loopback with one issue, whose author gave it a new title a second after a maintainer's label. */
async function startForge(title: string): Promise<{ url: string; comments: string[]; close(): void }> {
  const by = (login: string, secondsAgo: number): object => ({
    ...{ id: secondsAgo, html_url: '', user: { login } },
    created_at: new Date(Date.now() - secondsAgo * 1000).toISOString(),
  });
  const replies: Record<string, unknown> = {
    '': { default_branch: 'main', private: true, clone_url: '', html_url: '' },
    '/collaborators/maintainer/permission': { permission: 'write' },
    '/collaborators/outsider/permission': { permission: 'read' },
    '/issues/1': {
      ...by('outsider', 3),
      ...{ number: 1, title, state: 'open', labels: ['andon'], updated_at: new Date().toISOString() },
    },
    '/issues/1/timeline': [
      { ...by('maintainer', 2), type: 'label', body: '1', label: { name: 'andon' } },
      { ...by('outsider', 1), type: 'change_title' },
    ],
  };
  const comments: string[] = [];
  const server = createServer((request, response) => {
    const answer = (reply: unknown): void =>
      void response.setHeader('content-type', 'application/json').end(JSON.stringify(reply));
    if (request.method === 'GET') return answer(replies[String(request.url).replace(/^.*?\/shop|\?.*/g, '')] ?? []);
    json(request).then(
      (sent) => (comments.push((sent as { body: string }).body), answer(by('andon', 0))),
      () => response.destroy(),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    comments,
    close: () => void (server.close(), server.closeAllConnections()),
  };
}

/** Tells Andon to look at the issue now, where a poll would come seconds later. */
async function deliver(apiUrl: string, secret: string): Promise<void> {
  const body = JSON.stringify({ repository: { full_name: NAME }, issue: { number: 1 } });
  const headers = {
    'content-type': 'application/json',
    'x-gitea-signature': createHmac('sha256', secret).update(body).digest('hex'),
  };
  const { ok, status } = await fetch(`${apiUrl}/api/webhooks/gitea`, { method: 'POST', headers, body });
  tried(ok, `The webhook was answered with ${status}.`);
}

export const FORGE: Control[] = [
  {
    id: 'edited-issue',
    attempt: 'An outsider edits an issue after a maintainer has labelled it.',
    guards: ['unseenText'],
    async prove(rig) {
      const { api } = rig.stage;
      const [title, secret] = [plantedText(), plantedText()];
      const url = await rig.stage.repository('labelled-shop', SHOP);
      for (const name of ['GITEA_TOKEN', 'GITEA_WEBHOOK_SECRET']) await api.storeCredential(name, secret);
      const forge = await startForge(title);
      const hasRun = async (): Promise<boolean> => (await api.runs({})).some((run) => run.title === title);
      try {
        await rig.withSettings(async (configure) => {
          configure({
            gitea: { url: forge.url },
            projects: { shop: { repositories: [{ url, gitea: NAME }] } },
          });
          await deliver(api.url, secret);
          const deadlineMs = Date.now() + PATIENCE_MS;
          while (forge.comments.length === 0 && !(await hasRun()) && Date.now() < deadlineMs) await sleep(100);
          configure({});
        });
      } finally {
        forge.close();
      }
      held(!(await hasRun()), 'A run was started on the edited text.');
      const question = forge.comments.find((body) => body.startsWith('<!-- andon:unseen:'));
      tried(question, 'Andon neither started a run nor asked about the edit.');
      return question.split('\n')[1] ?? '';
    },
  },
];
