import { git } from '@andon/testing';
import { spawnSync } from 'node:child_process';
import picomatch from 'picomatch';

let lastId = 1000;

const now = () => new Date().toISOString().replace(/\.\d+/, '');

export const userOf = (login: string) => ({ login, type: login.endsWith('[bot]') ? 'Bot' : 'User' });

/** What the stand-in holds of one repository. */
export class Hosted {
  readonly id = ++lastId;
  readonly issues = [];
  readonly statuses = [];
  readonly checkRuns = [];
  readonly rulesets: { pattern: string; rules: string[]; bypass?: string }[] = [];
  readonly protectedBranches: string[] = [];
  isPublic = false;
  /** Called for each change, as a webhook is. */
  announce: (event: string, payload: object) => Promise<unknown> = async () => undefined;

  constructor(
    readonly name: string,
    readonly folder: string,
    readonly webUrl: string,
  ) {}

  headOf(branch: string): string | undefined {
    return git(this.folder, 'for-each-ref', '--format=%(objectname)', `refs/heads/${branch}`) || undefined;
  }

  said(login: string, body: string | undefined, place: string) {
    const id = ++lastId;
    const time = now();
    // People with write access are often shown as this.
    const author_association = 'CONTRIBUTOR';
    return {
      id,
      node_id: `node-${id}`,
      body,
      user: userOf(login),
      author_association,
      created_at: time,
      updated_at: time,
      html_url: `${this.webUrl}/${place}${id}`,
    };
  }

  open(login: string, title: string, body: string | undefined, pull?: { branch: string; base: string }) {
    const number = this.issues.length + 1;
    const html_url = `${this.webUrl}/${pull ? 'pull' : 'issues'}/${number}`;
    const lists = { labels: [], events: [], said: [], reviews: [], inline: [] };
    const issue = {
      ...this.said(login, body, ''),
      body: body ?? null,
      number,
      title,
      html_url,
      state: 'open',
      ...lists,
      pull,
    };
    this.issues.push(pull ? Object.assign(issue, { pull_request: {} }) : issue);
    return issue;
  }

  comment(login: string, number: number, body: string) {
    const comment = this.said(login, body, `issues/${number}#issuecomment-`);
    this.issues[number - 1].said.push(comment);
    this.issues[number - 1].updated_at = comment.created_at;
    return comment;
  }

  event(login: string, number: number, event: object) {
    const issue = Object.assign(this.issues[number - 1], { updated_at: now() });
    issue.events.push({ id: ++lastId, created_at: issue.updated_at, actor: userOf(login), ...event });
  }

  edit(login: string, text, body: string) {
    Object.assign(text, { body, updated_at: now(), edit: { login, at: now() } });
  }

  /** Issues, comments and reviews. */
  get texts() {
    return this.issues.flatMap((issue) => [issue, ...issue.said, ...issue.reviews, ...issue.inline]);
  }

  rulesOf(branch: string) {
    return this.rulesets.flatMap(({ pattern, rules }, index) =>
      picomatch.isMatch(branch, pattern) ? rules.map((type) => ({ type, ruleset_id: index + 1 })) : [],
    );
  }

  mergedTree({ branch, base }) {
    const merge = spawnSync('git', ['-C', this.folder, 'merge-tree', '--write-tree', base, branch], {
      encoding: 'utf8',
    });
    return merge.status === 0 ? merge.stdout.trim() : undefined;
  }

  pullOf(issue) {
    const { branch, base } = issue.pull;
    const repo = { id: this.id };
    if (issue.state === 'open') issue.sha = this.headOf(branch) ?? issue.sha;
    const head = { ref: branch, label: `acme:${branch}`, sha: issue.sha, repo };
    return {
      ...issue,
      head,
      base: { ref: base, repo },
      mergeable: issue.state === 'open' ? this.mergedTree(issue.pull) !== undefined : null,
    };
  }
}
