import { BOT } from '../test-forge';
import type { Hosted } from './hosted';

interface Call {
  repo: Hosted;
  login: string;
  at: Record<string, string>;
  body: Record<string, string>;
}

/** An answer other than the route's usual one. */
export class Answer {
  constructor(
    readonly status: number,
    readonly body: object = {},
    readonly headers: Record<string, string> = {},
  ) {}
}

const NOT_FOUND = new Answer(404, { message: 'Not Found' });
const PERMISSIONS = { [BOT]: 'write', writer: 'write', member: 'write', outsider: 'read', 'echo[bot]': 'write' };
const issueAt = ({ repo, at }: Call) => repo.issues[Number(at.issue_number ?? at.pull_number) - 1];
const isSince =
  ({ at }: Call) =>
  (found) =>
    !at.since || Date.parse(found.updated_at) >= Date.parse(at.since);

/** By the route's name in GitHub's description, where `~` is the repository. */
export const ROUTES: Record<string, (call: Call) => unknown> = {
  'GET /user': ({ login }) => ({ login }),
  'GET ~': ({ repo }) => ({
    default_branch: 'main',
    private: !repo.isPublic,
    html_url: repo.webUrl,
    clone_url: `${repo.webUrl}.git`,
  }),
  'GET ~/collaborators/{username}/permission': ({ at }) =>
    PERMISSIONS[at.username] ? { permission: PERMISSIONS[at.username] } : NOT_FOUND,
  'GET ~/branches/{branch}': ({ repo, at: { branch } }) => {
    const enabled = repo.protectedBranches.includes(branch);
    const found = { protected: enabled || repo.rulesOf(branch).length > 0, protection: { enabled } };
    return repo.headOf(branch) ? found : NOT_FOUND;
  },
  'GET ~/rules/branches/{branch}': ({ repo, at }) => repo.rulesOf(at.branch),
  'GET ~/rulesets/{ruleset_id}': ({ repo, at }) => ({
    current_user_can_bypass: repo.rulesets[Number(at.ruleset_id) - 1].bypass ?? 'never',
  }),

  'GET ~/issues': (call) => {
    const { creator, state = 'open' } = call.at;
    return call.repo.issues
      .filter((issue) => issue.state === state && (!creator || issue.user.login === creator))
      .filter(isSince(call));
  },
  'POST ~/issues': ({ repo, login, body }) => repo.open(login, body.title, body.body),
  'GET ~/issues/comments': (call) => call.repo.issues.flatMap(({ said }) => said).filter(isSince(call)),
  'PATCH ~/issues/comments/{comment_id}': ({ repo, at, body }) =>
    Object.assign(
      repo.issues.flatMap(({ said }) => said).find(({ id }) => id === Number(at.comment_id)),
      body,
    ),
  'GET ~/issues/{issue_number}': (call) => issueAt(call) ?? NOT_FOUND,
  'GET ~/issues/{issue_number}/events': (call) => issueAt(call).events,
  'GET ~/issues/{issue_number}/comments': (call) => issueAt(call).said,
  'POST ~/issues/{issue_number}/comments': ({ repo, login, at, body }) => {
    void repo.announce('issue_comment', { issue: { number: Number(at.issue_number) } });
    return repo.comment(login, Number(at.issue_number), body.body);
  },

  'GET ~/pulls': ({ repo, at }) =>
    repo.issues
      .filter(
        ({ pull, state }) => pull && `acme:${pull.branch}` === at.head && (at.state === 'all' || state === 'open'),
      )
      .map((issue) => repo.pullOf(issue)),
  'POST ~/pulls': ({ repo, login, body }) => {
    if (!repo.headOf(body.head))
      return new Answer(422, { message: 'Validation Failed', errors: [{ code: 'invalid', field: 'head' }] });
    if (repo.issues.some(({ pull, state }) => pull?.branch === body.head && state === 'open')) {
      return new Answer(422, {
        message: 'Validation Failed',
        errors: [{ code: 'custom', message: 'A pull request already exists' }],
      });
    }
    return repo.pullOf(repo.open(login, body.title, body.body, { branch: body.head, base: body.base }));
  },
  'GET ~/pulls/{pull_number}': (call) => call.repo.pullOf(issueAt(call)),
  'PATCH ~/pulls/{pull_number}': (call) => call.repo.pullOf(Object.assign(issueAt(call), call.body)),
  'GET ~/pulls/{pull_number}/reviews': (call) => issueAt(call).reviews,
  'GET ~/pulls/{pull_number}/comments': (call) => issueAt(call).inline,

  'GET ~/commits/{ref}/status': ({ repo, at }) => ({
    statuses: repo.statuses.filter(({ sha }) => sha === at.ref).slice(-1),
  }),
  'GET ~/commits/{ref}/check-runs': ({ repo, at }) => ({
    check_runs: repo.checkRuns.filter(({ head_sha }) => head_sha === at.ref),
  }),
  'GET ~/actions/runs': () => ({ workflow_runs: [{ id: 1 }] }),
  'GET ~/actions/runs/{run_id}/jobs': ({ repo }) => ({ jobs: repo.checkRuns }),
  'GET ~/actions/jobs/{job_id}/logs': ({ repo, at }) =>
    new Answer(302, {}, { location: `${repo.webUrl}/logs/${at.job_id}` }),
};
