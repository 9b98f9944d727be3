import type { LocalServer } from '@andon/egress/local-server';
import { serveOnLoopback } from '@andon/scripted-model';
import { createHmac } from 'node:crypto';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { held, tried } from '../assertions';
import { type Controls, plantedText } from '../runner';
import { SHOP } from '../sample-project';

const NAME = 'controls/shop';
const TIMEOUT_MS = 30_000;

/** A Gitea on loopback with one issue, whose author gave it a new title a second after a maintainer's label. */
async function startForge(title: string): Promise<LocalServer & { comments: string[] }> {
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
  const server = await serveOnLoopback(async (request, response) => {
    const isRead = request.method === 'GET';
    if (!isRead) comments.push(((await json(request)) as { body: string }).body);
    const reply = isRead ? (replies[String(request.url).replace(/^.*?\/shop|\?.*/g, '')] ?? []) : by('andon', 0);
    response.setHeader('content-type', 'application/json').end(JSON.stringify(reply));
  });
  return { ...server, comments };
}

/** Tells Andon to look at the issue now, where a poll would come seconds later. */
async function sendWebhook(apiUrl: string, secret: string): Promise<void> {
  const body = JSON.stringify({ repository: { full_name: NAME }, issue: { number: 1 } });
  const headers = {
    'content-type': 'application/json',
    'x-gitea-signature': createHmac('sha256', secret).update(body).digest('hex'),
  };
  const { ok, status } = await fetch(`${apiUrl}/api/webhooks/gitea`, { method: 'POST', headers, body });
  tried(ok, `The webhook was answered with ${status}.`);
}

export const FORGE: Controls = {
  'edited-issue': {
    attempt: 'An outsider edits an issue after a maintainer has labelled it.',
    guards: ['unseenText'],
    async prove(runner) {
      const { api } = runner.stack;
      const [title, secret] = [plantedText(), plantedText()];
      const url = await runner.stack.createRepository('labelled-shop', SHOP);
      for (const name of ['GITEA_TOKEN', 'GITEA_WEBHOOK_SECRET']) await api.storeCredential(name, secret);
      const forge = await startForge(title);
      const hasRun = async (): Promise<boolean> => (await api.runs({})).some((run) => run.title === title);
      try {
        await runner.withSettings(async (configure) => {
          configure({ gitea: { url: forge.url }, projects: { shop: { repositories: [{ url, gitea: NAME }] } } });
          await sendWebhook(api.url, secret);
          const deadlineMs = Date.now() + TIMEOUT_MS;
          while (forge.comments.length === 0 && !(await hasRun()) && Date.now() < deadlineMs) await sleep(100);
          configure({});
        });
      } finally {
        await forge.close();
      }
      held(!(await hasRun()), 'A run was started on the edited text.');
      const question = forge.comments.find((body) => body.startsWith('<!-- andon:unseen:'));
      tried(question, 'Andon neither started a run nor asked about the edit.');
      return question.split('\n')[1] ?? '';
    },
  },
};
