import { git } from '@andon/testing';
import { createHmac } from 'node:crypto';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pushFiles, WEBHOOK_SECRET, type TestRepository } from '../test-forge';
import { Hosted, userOf } from './hosted';
import { startServer } from './server';

export { Answer } from './routes';

export function deliver(apiUrl: string, event: string, payload: object | string, secret = WEBHOOK_SECRET) {
  const body = typeof payload === 'string' ? payload : JSON.stringify(payload);
  const signature = `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`;
  const headers = { 'content-type': 'application/json', 'x-github-event': event, 'x-hub-signature-256': signature };
  return fetch(`${apiUrl}/api/webhooks/github`, { method: 'POST', headers, body });
}

const STATES = { APPROVE: 'APPROVED', REQUEST_CHANGES: 'CHANGES_REQUESTED', COMMENT: 'COMMENTED' };

/** A stand-in for GitHub, laid out as GitHub Enterprise Server is. */
export async function startGitHub() {
  const root = mkdtempSync(join(tmpdir(), 'andon-github-'));
  const server = await startServer(root);
  const apiUrl = `${server.url}/api/v3`;

  async function create(short: string, files: Record<string, string>): Promise<TestRepository & { hosted: Hosted }> {
    const name = `acme/${short}`;
    const hosted = new Hosted(name, join(root, `${name}.git`), `${server.url}/${name}`);
    server.repositories.set(name, hosted);
    mkdirSync(hosted.folder, { recursive: true });
    git(hosted.folder, 'init', '--bare', '--initial-branch=main');
    await pushFiles(hosted.folder, 'main', files);
    const issue = (number: number) => hosted.issues[number - 1];
    const changed = async (number: number, who?: string, more?: object) =>
      void (await hosted.announce('issues', { issue: issue(number), sender: who && userOf(who), ...more }));

    return {
      hosted,
      repository: { forge: 'github', apiUrl, name },
      entry: { url: `${hosted.webUrl}.git`, github: name },
      issueUrl: (number) => issue(number).html_url,
      async hook(andonUrl) {
        hosted.announce = (event, payload) =>
          deliver(andonUrl, event, { ...payload, repository: { full_name: name } }).catch(() => undefined);
      },
      async openIssue(who, title, body) {
        const { number } = hosted.open(who, title, body);
        await changed(number);
        return number;
      },
      label(who, number, label = 'andon') {
        issue(number).labels = [{ name: label }];
        hosted.event(who, number, { event: 'labeled', label: { name: label } });
        return changed(number, who, { action: 'labeled' });
      },
      comment(who, number, body) {
        return changed(number, who, { action: 'created', comment: hosted.comment(who, number, body) });
      },
      editIssue(who, number, { title, body }) {
        const changes = { title: title && { from: issue(number).title }, body: body && { from: issue(number).body } };
        if (title) hosted.event(who, number, { event: 'renamed', rename: { from: issue(number).title, to: title } });
        if (body) hosted.edit(who, issue(number), body);
        issue(number).title = title ?? issue(number).title;
        return changed(number, who, { action: 'edited', changes });
      },
      async alterComment(id, body) {
        hosted.edit(
          'echo[bot]',
          hosted.texts.find((text) => text.id === id),
          body,
        );
      },
      review(who, number, { event, body = '', comments = [] }) {
        const review = hosted.said(who, body, `pull/${number}#pullrequestreview-`);
        issue(number).reviews.push({ ...review, state: STATES[event], submitted_at: review.created_at });
        for (const comment of comments) {
          issue(number).inline.push({
            ...hosted.said(who, comment.body, `pull/${number}#discussion_r`),
            ...comment,
            pull_request_review_id: review.id,
          });
        }
        return changed(number);
      },
      async setStatus(sha, state, description) {
        hosted.statuses.push({ id: hosted.statuses.length, sha, state, description, context: 'tests' });
        await hosted.announce('status', { sha });
      },
      editPull(number, changes) {
        Object.assign(
          issue(number),
          changes,
          changes.state && { closed_at: changes.state === 'open' ? null : new Date().toISOString() },
        );
        return changed(number);
      },
      merge(number) {
        const { pull, sha } = Object.assign(issue(number), { sha: hosted.headOf(issue(number).pull.branch) });
        const commit = git(
          hosted.folder,
          'commit-tree',
          '-p',
          pull.base,
          '-p',
          sha,
          '-m',
          'Merge',
          hosted.mergedTree(pull)!,
        );
        git(hosted.folder, 'update-ref', `refs/heads/${pull.base}`, commit);
        const now = new Date().toISOString();
        Object.assign(issue(number), { state: 'closed', merged_at: now, closed_at: now, merged_by: userOf('writer') });
        return changed(number);
      },
      protect: async (pattern, bars) =>
        void hosted.rulesets.push({
          pattern,
          rules: bars === 'forcing' ? ['non_fast_forward'] : ['creation', 'update'],
        }),
      publish: async () => void (hosted.isPublic = true),
      push: (branch, changes) => pushFiles(hosted.folder, branch, changes),
      git: (...args) => git(hosted.folder, ...args),
    };
  }

  return {
    server,
    config: { github: { apiUrl } },
    env: { GITHUB_TOKEN: 'token-of-the-stand-in', GITHUB_WEBHOOK_SECRET: WEBHOOK_SECRET },
    appEnv: { GITHUB_APP_ID: '1', GITHUB_APP_PRIVATE_KEY: server.privateKey, GITHUB_WEBHOOK_SECRET: WEBHOOK_SECRET },
    create,
    async close() {
      server.close();
      rmSync(root, { recursive: true, force: true });
      if (server.problems.length > 0)
        throw new Error(`GitHub's description does not allow:\n${[...new Set(server.problems)].join('\n')}`);
    },
  };
}

export type GitHubStandIn = Awaited<ReturnType<typeof startGitHub>>;
