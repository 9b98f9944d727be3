import { eventually, git } from '@andon/testing';
import { execa } from 'execa';
import getPort from 'get-port';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { condaProgram } from '../toolchains/conda-program';
import { BOT, pushFiles, WEBHOOK_SECRET, type TestForge, type TestRepository } from './test-forge';

const PASSWORD = 'password-of-the-test-server';

const settings = (root: string, port: number) => `
RUN_USER = ${userInfo().username}
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = ${process.getuid?.() === 0}
WORK_PATH = ${root}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 30000
[repository]
ROOT = ${root}/repositories
[repository.pull-request]
DELAY_CHECK_FOR_INACTIVE_DAYS = -1
[security]
INSTALL_LOCK = true
[webhook]
ALLOWED_HOST_LIST = loopback
DELIVER_TIMEOUT = 30
[indexer]
ISSUE_INDEXER_TYPE = db
[queue]
TYPE = channel
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Error
`;

/** A real Gitea on loopback. Andon's token has the scopes and the role that the docs ask for, and no more. */
export async function startGitea(): Promise<TestForge> {
  const [program, port] = [await condaProgram('gitea', '1.25'), await getPort({ host: '127.0.0.1' })];
  const root = mkdtempSync(join(tmpdir(), 'andon-gitea-'));
  const url = `http://127.0.0.1:${port}`;
  writeFileSync(join(root, 'app.ini'), settings(root, port));
  const gitea = (...args: string[]) =>
    execa(program, ['--config', join(root, 'app.ini'), ...args], {
      env: { PATH: process.env.PATH, HOME: root, USER: userInfo().username },
      extendEnv: false,
    });
  await gitea('migrate');
  const created = await gitea(
    'admin',
    'user',
    'create',
    '--admin',
    '--username=owner',
    `--password=${PASSWORD}`,
    '--email=owner@example.com',
    '--access-token',
  );
  const adminToken = /[0-9a-f]{40}/.exec(created.stdout)![0];
  const server = gitea('web');
  const ended = server.catch(() => undefined);
  await eventually(() =>
    fetch(`${url}/api/healthz`).then(
      ({ ok }) => ok,
      () => false,
    ),
  );

  async function api(route: string, body?: object, headers: Record<string, string> = {}) {
    const [method, path] = route.split(' ');
    const response = await fetch(`${url}/api/v1${path}`, {
      method,
      headers: { authorization: `token ${adminToken}`, 'content-type': 'application/json', ...headers },
      body: body && JSON.stringify(body),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${route} gave ${response.status}: ${text}`);
    return text && JSON.parse(text);
  }
  for (const username of [BOT, 'writer', 'member', 'outsider', 'triager']) {
    await api('POST /admin/users', {
      username,
      email: `${username}@example.com`,
      password: PASSWORD,
      must_change_password: false,
    });
  }
  await api('POST /orgs', { username: 'acme' });
  const teams = {
    [BOT]: { permission: 'admin' },
    member: { units_map: { 'repo.code': 'write' } },
    triager: { units_map: { 'repo.code': 'read', 'repo.issues': 'write', 'repo.pulls': 'write' } },
    outsider: { units_map: { 'repo.code': 'read', 'repo.issues': 'read' } },
  };
  for (const [name, rights] of Object.entries(teams)) {
    const { id } = await api('POST /orgs/acme/teams', { name, includes_all_repositories: true, ...rights });
    for (const login of new Set([name, BOT])) await api(`PUT /teams/${id}/members/${login}`);
  }
  await api('POST /orgs/acme/teams', {
    name: 'closed',
    includes_all_repositories: true,
    units_map: { 'repo.code': 'write' },
  });
  const scopes = ['write:repository', 'write:issue', 'read:user', 'read:organization'];
  const { sha1: token } = await api(
    `POST /users/${BOT}/tokens`,
    { name: 'andon', scopes },
    { authorization: `Basic ${btoa(`${BOT}:${PASSWORD}`)}` },
  );

  async function create(short: string, files: Record<string, string>): Promise<TestRepository> {
    const name = `acme/${short}`;
    const at = (route: string, body?: object, who = 'owner') =>
      api(route.replace('~', `/repos/${name}`), body, { sudo: who });
    const push = (branch: string, changed: Record<string, string>) =>
      pushFiles(`http://owner:${adminToken}@127.0.0.1:${port}/${name}.git`, branch, changed);
    await api('POST /orgs/acme/repos', { name: short, private: true, default_branch: 'main' });
    for (const [login, permission] of Object.entries({ [BOT]: 'admin', writer: 'write', outsider: 'read' }))
      await at(`PUT ~/collaborators/${login}`, { permission });
    await at('POST ~/labels', { name: 'andon', color: '#00aabb' });
    await push('main', files);
    await eventually(async () => !(await at('GET ~')).empty);
    return {
      repository: { forge: 'gitea', apiUrl: `${url}/api/v1`, name },
      entry: { url: `${url}/${name}.git`, gitea: name },
      issueUrl: (number) => `${url}/${name}/issues/${number}`,
      hook: (apiUrl) =>
        at('POST ~/hooks', {
          type: 'gitea',
          active: true,
          events: ['issues', 'issue_comment', 'pull_request', 'pull_request_review', 'status'],
          config: { url: `${apiUrl}/api/webhooks/gitea`, content_type: 'json', secret: WEBHOOK_SECRET },
        }),
      openIssue: async (who, title, body) => (await at('POST ~/issues', { title, body }, who)).number,
      label: (who, number, label = 'andon') => at(`POST ~/issues/${number}/labels`, { labels: [label] }, who),
      comment: (who, number, body) => at(`POST ~/issues/${number}/comments`, { body }, who),
      editIssue: (who, number, changes) => at(`PATCH ~/issues/${number}`, changes, who),
      alterComment: (id, body) => at(`PATCH ~/issues/comments/${id}`, { body }, 'triager'),
      review: (who, number, { event, body, comments = [] }) =>
        at(
          `POST ~/pulls/${number}/reviews`,
          {
            event: event === 'APPROVE' ? 'APPROVED' : event,
            body,
            comments: comments.map(({ line, ...rest }) => ({ ...rest, new_position: line })),
          },
          who,
        ),
      setStatus: (commit, state, description) =>
        at(`POST ~/statuses/${commit}`, { state, description, context: 'tests' }),
      editPull: (number, changes) => at(`PATCH ~/pulls/${number}`, changes, 'writer'),
      // Gitea refuses while it is still working out whether it can merge.
      merge: async (number) =>
        void (await eventually(() =>
          at(`POST ~/pulls/${number}/merge`, { Do: 'merge' }, 'writer').then(
            () => true,
            () => false,
          ),
        )),
      protect: (pattern, bars) =>
        at('POST ~/branch_protections', { rule_name: pattern, enable_push: bars === 'forcing' }),
      publish: () => at('PATCH ~', { private: false }),
      push,
      git: (...args) => git(join(root, 'repositories', `${name}.git`), ...args),
    };
  }

  return {
    config: { gitea: { url } },
    env: { GITEA_TOKEN: token, GITEA_WEBHOOK_SECRET: WEBHOOK_SECRET },
    create,
    async close() {
      server.kill('SIGKILL');
      await ended;
      rmSync(root, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
